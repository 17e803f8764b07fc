// The lab's catalogue on the Go SDK. The build tag "legacy" selects what differs in release 1.6.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var instance = os.Getenv("INSTANCE")

func mcpHeaders(header http.Header) [][2]string {
	lines := [][2]string{}
	for name, values := range header {
		for _, value := range values {
			if strings.HasPrefix(name, "Mcp-") {
				lines = append(lines, [2]string{name, value})
			}
		}
	}
	return lines
}

func serve(handler http.Handler) error {
	if os.Getenv("EXIT_WITH_STDIN") == "1" {
		go func() {
			io.Copy(io.Discard, os.Stdin)
			os.Exit(0)
		}()
	}
	routes := http.NewServeMux()
	// The SDK leaves the Origin check to this middleware of the standard library.
	routes.Handle("/mcp", http.NewCrossOriginProtection().Handler(handler))
	routes.HandleFunc("GET /executions", func(w http.ResponseWriter, r *http.Request) {
		json.NewEncoder(w).Encode(executionsStartingWith(r.URL.Query().Get("prefix")))
	})
	return http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		arrived, _ := json.Marshal(mcpHeaders(r.Header))
		w.Header().Set("X-Lab-Instance", instance)
		w.Header().Set("X-Lab-Arrived", url.PathEscape(string(arrived)))
		routes.ServeHTTP(w, r)
	}))
}

func run(mode string) error {
	server := newServer(mode)
	getServer := func(*http.Request) *mcp.Server { return server }
	switch mode {
	case "stdio":
		return server.Run(context.Background(), &mcp.StdioTransport{})
	case "http-sse":
		return serve(mcp.NewSSEHandler(getServer, nil))
	case "sessions", "stateless", "modern":
		return serve(mcp.NewStreamableHTTPHandler(getServer, &mcp.StreamableHTTPOptions{Stateless: mode != "sessions"}))
	}
	return fmt.Errorf("usage: server sessions | stateless | modern | http-sse | stdio")
}

func main() {
	if err := run(strings.Join(os.Args[1:], " ")); err != nil {
		log.Fatal(err)
	}
}
