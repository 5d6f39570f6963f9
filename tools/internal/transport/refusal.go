package transport

import (
	"encoding/json"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// A refusal is the JSON-RPC error for a message that never reaches the server.
// Unlike the SDK's response, it writes an unknown id as null, as JSON-RPC asks.
type refusal struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Error   jsonrpc.Error   `json:"error"`
}

// refuse returns a refusal under id, which is valid JSON or nil. Only a number or a text is kept.
func refuse(id json.RawMessage, code int64, sentence string) *refusal {
	if len(id) == 0 || !utf8.Valid(id) || id[0] != '"' && id[0] != '-' && (id[0] < '0' || id[0] > '9') {
		id = nil
	}
	return &refusal{Version: "2.0", ID: id, Error: jsonrpc.Error{Code: code, Message: sentence}}
}

func invalid(id json.RawMessage, sentence string) *refusal {
	return refuse(id, jsonrpc.CodeInvalidRequest, sentence)
}

// unencodable returns the reply that stands in for an answer that is not JSON.
func unencodable(id jsonrpc.ID, err error) []byte {
	return refuse(encodeID(id), jsonrpc.CodeInternalError, "The answer could not be written: "+err.Error()).encode()
}

func (r *refusal) encode() []byte {
	data, _ := json.Marshal(r) // cannot fail: the id is valid JSON
	return data
}

func encodeID(id jsonrpc.ID) json.RawMessage {
	data, _ := json.Marshal(id.Raw()) // cannot fail: a number, a text or nil
	return data
}
