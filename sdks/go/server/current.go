//go:build !legacy

package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func serverOptions(mode string) *mcp.ServerOptions {
	if mode == "modern" {
		return &mcp.ServerOptions{SupportedProtocolVersions: []string{"2026-07-28"}}
	}
	return nil
}

func confirm(_ context.Context, request *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
	if result, answered := request.Params.InputResponses["confirmation"]; answered {
		return answer(request, object{"answer": result})
	}
	return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"confirmation": question}}, nil, nil
}
