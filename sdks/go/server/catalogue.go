package main

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type object = map[string]any

var question = &mcp.ElicitParams{
	Message:         "Go ahead?",
	RequestedSchema: json.RawMessage(`{"type":"object","properties":{"confirmed":{"type":"boolean"}},"required":["confirmed"]}`),
}

var (
	executions     = map[string]int{}
	executionsLock sync.Mutex
)

func executionsStartingWith(prefix string) map[string]int {
	executionsLock.Lock()
	defer executionsLock.Unlock()
	found := map[string]int{}
	for token, runs := range executions {
		if strings.HasPrefix(token, prefix) {
			found[token] = runs
		}
	}
	return found
}

func answer(request *mcp.CallToolRequest, fields object) (*mcp.CallToolResult, any, error) {
	fields["instance"], fields["arrived"] = instance, mcpHeaders(nil)
	if request.Extra != nil {
		fields["arrived"] = mcpHeaders(request.Extra.Header)
	}
	text, err := json.Marshal(fields)
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(text)}}}, nil, err
}

var echoTool = &mcp.Tool{
	Name:        "echo",
	Description: "Returns its arguments.",
	InputSchema: json.RawMessage(`{"type":"object","properties":{"text":{"type":"string"},"token":{"type":"string"},"region":{"type":"string","x-mcp-header":"Region"}}}`),
}

func echo(_ context.Context, request *mcp.CallToolRequest, args map[string]string) (*mcp.CallToolResult, any, error) {
	executionsLock.Lock()
	defer executionsLock.Unlock()
	executions[args["token"]]++
	return answer(request, object{"text": args["text"], "region": args["region"]})
}

type tokenArgs struct {
	Token string `json:"token,omitempty"`
}

func countExecutions(_ context.Context, request *mcp.CallToolRequest, args tokenArgs) (*mcp.CallToolResult, any, error) {
	total := 0
	for token, runs := range executionsStartingWith(args.Token) {
		if args.Token == "" || token == args.Token {
			total += runs
		}
	}
	return answer(request, object{"count": total})
}

type countArgs struct {
	Steps   int `json:"steps,omitempty"`
	DelayMs int `json:"delayMs,omitempty"`
}

func count(ctx context.Context, request *mcp.CallToolRequest, args countArgs) (*mcp.CallToolResult, any, error) {
	for step := range args.Steps {
		if token := request.Params.GetProgressToken(); token != nil {
			progress := &mcp.ProgressNotificationParams{ProgressToken: token, Progress: float64(step + 1), Total: float64(args.Steps)}
			if err := request.Session.NotifyProgress(ctx, progress); err != nil {
				return nil, nil, err
			}
		}
		time.Sleep(time.Duration(args.DelayMs) * time.Millisecond)
	}
	return answer(request, object{"steps": args.Steps})
}

func newServer(mode string) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "mcp-lab", Version: "1.0.0"}, serverOptions(mode))
	mcp.AddTool(server, echoTool, echo)
	mcp.AddTool(server, &mcp.Tool{Name: "count", Description: "Reports progress at each step."}, count)
	mcp.AddTool(server, &mcp.Tool{Name: "confirm", Description: "Asks the user a question, and returns the answer."}, confirm)
	mcp.AddTool(server, &mcp.Tool{Name: "announce_change", Description: "Sends notifications/tools/list_changed."},
		func(_ context.Context, request *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
			if mode == "stateless" && request.Extra.Header.Get("Mcp-Protocol-Version") < "2026-07-28" {
				return nil, nil, errors.New("this lane is stateless, so it has no stream on which to announce a change")
			}
			// Replacing a tool is how this SDK is made to announce a change.
			mcp.AddTool(server, echoTool, echo)
			return answer(request, object{"announced": true})
		})
	mcp.AddTool(server, &mcp.Tool{Name: "executions", Description: "Counts the runs of echo on this instance."}, countExecutions)
	server.AddPrompt(&mcp.Prompt{Name: "greeting", Description: "A fixed greeting."},
		func(context.Context, *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			message := &mcp.PromptMessage{Role: "user", Content: &mcp.TextContent{Text: "Hello from the lab."}}
			return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{message}}, nil
		})
	server.AddResource(&mcp.Resource{URI: "lab://about", Name: "about", MIMEType: "text/plain"},
		func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
			return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: "A subject of mcp-lab."}}}, nil
		})
	return server
}
