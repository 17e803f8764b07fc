// The Go SDK's client behind the lines protocol of docs/command-clients.md. Its argument is default, legacy or http-sse.
package main

import (
	"context"
	"encoding/json"
	"os"
	"sync"
)

type object = map[string]any

type request struct {
	ID, Connection                 int
	Op, URL, Kind, Tool, Name, URI string
	Elicitation, Progress          bool
	Arguments                      object
}

var outputLock sync.Mutex

func write(message object) {
	outputLock.Lock()
	defer outputLock.Unlock()
	json.NewEncoder(os.Stdout).Encode(message)
}

func main() {
	connections := map[int]*connection{}
	write(object{"ready": true})
	for input := json.NewDecoder(os.Stdin); ; {
		var r request
		if input.Decode(&r) != nil {
			return
		}
		if r.Op == "connect" {
			ctx, cancel := context.WithCancel(context.Background())
			connections[r.Connection] = &connection{ctx: ctx, cancel: cancel}
		}
		c := connections[r.Connection]
		if r.Op == "close" {
			delete(connections, r.Connection)
		}
		go func() {
			if result, err := c.perform(r); err != nil {
				write(object{"id": r.ID, "error": err.Error()})
			} else {
				write(object{"id": r.ID, "result": result})
			}
		}()
	}
}
