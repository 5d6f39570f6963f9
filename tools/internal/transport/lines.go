package transport

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

const (
	maxLine  = 16 << 20
	tailSize = 512 // what is kept of the end of a longer line, to find its id
	maxBatch = 1000
)

var bom = []byte("\uFEFF")

// A line is one line of input.
type line struct {
	text []byte
	tail []byte // set if the line is past maxLine, and text is only its start
}

// readLines sends each line of in until in ends or ctx is done.
func readLines(ctx context.Context, in io.Reader, lines chan<- line) error {
	reader := bufio.NewReaderSize(in, 64<<10)
	for {
		l, err := readLine(reader)
		select {
		case lines <- l:
		case <-ctx.Done():
			return nil
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("reading a request: %w", err)
		}
	}
}

func readLine(reader *bufio.Reader) (line, error) {
	var l line
	for {
		part, err := reader.ReadSlice('\n')
		part = bytes.TrimSuffix(part, []byte("\n"))
		switch {
		case l.tail != nil:
			l.tail = slices.Concat(last(l.tail), last(part))
		case len(l.text)+len(part) > maxLine:
			l.tail = slices.Concat(last(l.text), last(part))
		default:
			l.text = append(l.text, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return l, err
		}
	}
}

func last(text []byte) []byte { return text[max(0, len(text)-tailSize):] }

// A message is what one line holds, which may be nothing.
type message struct {
	requests  []*jsonrpc.Request
	responses []*jsonrpc.Response // to what the server asked; it ignores any other
	batch     bool
}

func (l line) parse() (message, *refusal) {
	text := bytes.TrimSpace(bytes.TrimPrefix(l.text, bom))
	if l.tail != nil {
		id := leadingID(text)
		if match := trailingID.FindSubmatch(l.tail); id == nil && match != nil && json.Valid(match[1]) {
			id = match[1]
		}
		return message{}, invalid(id, tooLong(maxLine))
	}
	if len(text) == 0 {
		return message{}, nil
	}
	if refused := checkJSON(text); refused != nil {
		return message{}, refused
	}
	m := message{batch: text[0] == '['}
	items := []json.RawMessage{text}
	if m.batch {
		items = batchItems(text)
		if len(items) == 0 || len(items) > maxBatch {
			return message{}, invalid(nil, fmt.Sprintf("A batch must hold 1 to %d messages.", maxBatch))
		}
	}
	for _, item := range items {
		decoded, refused := decode(item)
		if refused != nil {
			if m.batch {
				refused = invalid(nil, "Nothing in the batch was run. "+refused.Error.Message)
			}
			return message{}, refused
		}
		switch decoded := decoded.(type) {
		case *jsonrpc.Request:
			m.requests = append(m.requests, decoded)
		case *jsonrpc.Response:
			m.responses = append(m.responses, decoded)
		}
	}
	return m, nil
}

// tooLong returns the refusal's sentence for a message of more than limit bytes.
func tooLong(limit int) string {
	return fmt.Sprintf("The message is longer than the limit of %d MiB. Send a shorter one.", limit>>20)
}

// checkJSON refuses what the SDK's decoder would let through: text after the
// message, and bytes that it would silently turn into U+FFFD.
func checkJSON(text []byte) *refusal {
	switch {
	case !utf8.Valid(text):
		return refuse(leadingID(text), jsonrpc.CodeParseError, "The message is not UTF-8. Send JSON in UTF-8.")
	case !json.Valid(text):
		return refuse(leadingID(text), jsonrpc.CodeParseError,
			"The message is not valid JSON. Send one whole JSON-RPC message at a time.")
	}
	return nil
}

// batchItems splits a valid JSON array, stopping once it is past maxBatch.
func batchItems(array []byte) []json.RawMessage {
	var items []json.RawMessage
	decoder := json.NewDecoder(bytes.NewReader(array))
	_, err := decoder.Token()
	for err == nil && decoder.More() && len(items) <= maxBatch {
		var item json.RawMessage
		err = decoder.Decode(&item)
		items = append(items, item)
	}
	return items
}

// decode returns nothing for a response that it cannot read: an error in reply
// to an error could go back and forth for ever.
func decode(item []byte) (jsonrpc.Message, *refusal) {
	const shape = `The message is not a JSON-RPC request, such as {"jsonrpc":"2.0","id":1,"method":"tools/list"}.`
	var fields map[string]json.RawMessage
	if json.Unmarshal(item, &fields) != nil {
		return nil, invalid(nil, shape)
	}
	decoded, err := jsonrpc.DecodeMessage(item)
	if fields["method"] == nil && (fields["result"] != nil || fields["error"] != nil) {
		return decoded, nil
	}
	id := fields["id"]
	if id != nil && !exactID(id) {
		return nil, invalid(id, "The id must be a text, or a whole number of at most 2^53.")
	}
	if request, ok := decoded.(*jsonrpc.Request); ok && err == nil {
		return request, nil
	}
	return nil, invalid(id, shape)
}

// exactID reports whether the SDK, which reads numbers as float64, would answer under this same id.
func exactID(id json.RawMessage) bool {
	if id[0] == '"' {
		return true
	}
	if n, err := strconv.ParseInt(string(id), 10, 64); err == nil {
		return -1<<53 <= n && n <= 1<<53
	}
	n, err := strconv.ParseFloat(string(id), 64)
	return err == nil && n == float64(int32(n))
}

// trailingID finds an id that closes the outermost object, where the TypeScript SDK puts it.
var trailingID = regexp.MustCompile(`[,{]\s*"id"\s*:\s*(-?\d+|"[^"]*")\s*(?:,\s*"jsonrpc"\s*:\s*"2\.0"\s*)?}\s*$`)

// leadingID returns the id of a broken message if it comes before the break, or nil.
func leadingID(text []byte) json.RawMessage {
	decoder := json.NewDecoder(bytes.NewReader(text))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return nil
	}
	for {
		var value json.RawMessage
		key, err := decoder.Token()
		if err != nil || key == json.Delim('}') || decoder.Decode(&value) != nil {
			return nil
		}
		if key == "id" {
			return value
		}
	}
}

// cancelledID returns the id of the call that request cancels, if it is a cancellation.
func cancelledID(request *jsonrpc.Request) (jsonrpc.ID, bool) {
	var params map[string]any
	if request.Method != methodCancelled || request.IsCall() || json.Unmarshal(request.Params, &params) != nil {
		return jsonrpc.ID{}, false
	}
	id, err := jsonrpc.MakeID(params["requestId"])
	return id, err == nil
}

// cancellation returns the notification that cancels a call.
func cancellation(id jsonrpc.ID) *jsonrpc.Request {
	return &jsonrpc.Request{Method: methodCancelled, Params: fmt.Appendf(nil, `{"requestId":%s}`, encodeID(id))}
}
