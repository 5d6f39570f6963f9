package main

import (
	"os"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"reckon/cmd/reckon/internal/ask"
)

func askCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ask QUESTION [PATH...]",
		Short: "Have a model answer a question with the read-only tools",
		Long: "Have a model answer a question with the read-only tools.\n" +
			"It needs ANTHROPIC_API_KEY, and sends the question and the tools' results to Anthropic.",
		Example: `  reckon ask "Which region is furthest behind its target?" ./data`,
		Args:    needs("a question in quotes"),
	}
	data := addDataFlags(cmd)
	data.hint = "If that word is part of the question, put the whole question in quotes."
	var r ask.Request
	cmd.Flags().StringVar(&r.Model, "model", ask.DefaultModel, "the model's `NAME`")
	cmd.Flags().IntVar(&r.Rounds, "rounds", ask.DefaultRounds, "let the model reply at most `N` times")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		r.Question = strings.TrimSpace(args[0])
		if r.Question == "" || r.Rounds < 1 {
			return usagef("reckon ask needs a question, and --rounds of at least 1.")
		}
		serve, err := data.serveArgs(cmd, args[1:])
		if err != nil {
			return err
		}
		self, err := os.Executable()
		if err != nil {
			return err
		}
		r.Server = exec.Command(self, serve...)
		r.APIKey, r.BaseURL = os.Getenv("ANTHROPIC_API_KEY"), os.Getenv("ANTHROPIC_BASE_URL")
		return ask.Run(cmd.Context(), r, safeWriter{cmd.OutOrStdout()}, cmd.ErrOrStderr())
	}
	return cmd
}
