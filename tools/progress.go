package tools

import (
	"context"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// progressEvery is how often a call that waits for the import is told how far it is.
const progressEvery = 250 * time.Millisecond

// reportImport sends progress for as long as the call waits for an import, and returns how to stop it.
func (s *Server) reportImport(ctx context.Context, req *mcp.CallToolRequest) (stop func()) {
	token := req.Params.GetProgressToken()
	if _, _, importing := s.data.Progress(); token == nil || !importing {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for sent := int64(-1); ctx.Err() == nil; {
			done, total, importing := s.data.Progress()
			if !importing {
				return
			}
			sent = max(done, sent+1) // the protocol wants each figure above the last
			progress := &mcp.ProgressNotificationParams{
				ProgressToken: token, Message: "Importing the data",
				Progress: float64(sent), Total: float64(max(total, sent+1)),
			}
			if req.Session.NotifyProgress(context.WithoutCancel(ctx), progress) != nil {
				return
			}
			select {
			case <-ctx.Done():
			case <-time.After(progressEvery):
			}
		}
	}()
	return func() {
		cancel()
		<-stopped
	}
}
