package main

import (
	"context"
	"os"
	"strings"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type connection struct {
	ctx     context.Context
	cancel  context.CancelFunc
	session atomic.Pointer[mcp.ClientSession]
}

func clientOptions(r request) *mcp.ClientOptions {
	emit := func(event string) { write(object{"connection": r.Connection, "event": event}) }
	options := &mcp.ClientOptions{
		ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { emit("progress") },
		// With this handler the SDK listens from the start, so "watch" has nothing left to do.
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { emit("tools-changed") },
	}
	if r.Elicitation {
		options.ElicitationHandler = func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: "accept", Content: object{"confirmed": true}}, nil
		}
	}
	return options
}

func (c *connection) connect(r request) (object, error) {
	mode := os.Args[1]
	var transport mcp.Transport = &mcp.StreamableClientTransport{Endpoint: r.URL}
	if mode == "http-sse" {
		transport = &mcp.SSEClientTransport{Endpoint: r.URL}
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "mcp-lab", Version: "1.0.0"}, clientOptions(r))
	session, err := client.Connect(c.ctx, transport, sessionOptions(mode))
	if err != nil {
		return nil, err
	}
	c.session.Store(session)
	result := session.InitializeResult()
	capabilities := []string{}
	if has := result.Capabilities; has != nil {
		for name, declared := range map[string]bool{"tools": has.Tools != nil, "prompts": has.Prompts != nil, "resources": has.Resources != nil} {
			if declared {
				capabilities = append(capabilities, name)
			}
		}
	}
	return object{"version": result.ProtocolVersion, "capabilities": capabilities}, nil
}

func names[Item any](items func(func(Item, error) bool), nameOf func(Item) string) (object, error) {
	found := []string{}
	for item, err := range items {
		if err != nil {
			return nil, err
		}
		found = append(found, nameOf(item))
	}
	return object{"names": found}, nil
}

func (c *connection) call(r request) (object, error) {
	params := &mcp.CallToolParams{Name: r.Tool, Arguments: r.Arguments}
	if r.Progress {
		params.Meta = mcp.Meta{"progressToken": r.ID}
	}
	result, err := c.session.Load().CallTool(c.ctx, params)
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	for _, block := range result.Content {
		if block, isText := block.(*mcp.TextContent); isText {
			text.WriteString(block.Text)
		}
	}
	return object{"text": text.String(), "isError": result.IsError}, nil
}

func (c *connection) perform(r request) (any, error) {
	session := c.session.Load()
	switch r.Op + r.Kind {
	case "connect":
		return c.connect(r)
	case "listtools":
		return names(session.Tools(c.ctx, nil), func(tool *mcp.Tool) string { return tool.Name })
	case "listprompts":
		return names(session.Prompts(c.ctx, nil), func(prompt *mcp.Prompt) string { return prompt.Name })
	case "listresources":
		return names(session.Resources(c.ctx, nil), func(resource *mcp.Resource) string { return resource.Name })
	case "call":
		return c.call(r)
	case "prompt":
		return session.GetPrompt(c.ctx, &mcp.GetPromptParams{Name: r.Name})
	case "read":
		return session.ReadResource(c.ctx, &mcp.ReadResourceParams{URI: r.URI})
	case "close":
		defer c.cancel()
		if session != nil {
			return nil, session.Close()
		}
	}
	return nil, nil
}
