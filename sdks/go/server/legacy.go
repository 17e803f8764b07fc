//go:build legacy

package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func serverOptions(string) *mcp.ServerOptions { return nil }

func confirm(ctx context.Context, request *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
	result, err := request.Session.Elicit(ctx, question)
	if err != nil {
		return nil, nil, err
	}
	return answer(request, object{"answer": result})
}
