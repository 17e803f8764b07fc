//go:build !legacy

package main

import "github.com/modelcontextprotocol/go-sdk/mcp"

// The SDK has no pinned mode: asked for a modern version, it still falls back to the handshake.
func sessionOptions(mode string) *mcp.ClientSessionOptions {
	if mode != "default" {
		return &mcp.ClientSessionOptions{ProtocolVersion: "2025-11-25"}
	}
	return nil
}
