//go:build legacy

package main

import "github.com/modelcontextprotocol/go-sdk/mcp"

func sessionOptions(string) *mcp.ClientSessionOptions { return nil }
