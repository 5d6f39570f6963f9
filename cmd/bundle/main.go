// Bundle packs reckon as a Claude Desktop bundle, which installs with a double
// click and asks for the data folders. Run it at the top of the checkout:
//
//	go run ./cmd/bundle
//	go run ./cmd/bundle -os darwin -arch arm64 -version 1.2.0
package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// A bundle is reckon for one system and one kind of processor.
type bundle struct {
	system, arch string // as in GOOS and GOARCH
	version      string
	binary       string // built already, or ""
	creditsCopy  string // where to save the credits as well, or ""
}

func main() {
	var b bundle
	flag.StringVar(&b.system, "os", runtime.GOOS, "darwin, windows or linux")
	flag.StringVar(&b.arch, "arch", runtime.GOARCH, "amd64 or arm64")
	flag.StringVar(&b.version, "version", "0.0.0-dev", "the version, such as 1.2.0")
	flag.StringVar(&b.binary, "binary", "", "pack this `file` instead of building one")
	flag.StringVar(&b.creditsCopy, "credits", "", "also save the credits as this `file`, for an archive")
	folder := flag.String("out", "dist", "the `folder` to write to")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	b.version = strings.TrimPrefix(b.version, "v")
	path, err := b.write(*folder)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Println(path)
}

// write makes the bundle in folder and returns its path.
func (b bundle) write(folder string) (string, error) {
	m, err := b.manifest()
	if err != nil {
		return "", err
	}
	description, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return "", err
	}
	licence, err := os.ReadFile("LICENSE")
	if err != nil {
		return "", fmt.Errorf("Run this at the top of the checkout: %w.", err)
	}
	credits, err := b.credits()
	if err != nil {
		return "", err
	}
	program, err := b.program()
	if err != nil {
		return "", err
	}
	archive, err := pack([]file{
		{"manifest.json", 0o644, description},
		{"LICENSE", 0o644, licence},
		{"CREDITS.txt", 0o644, credits},
		{m.Server.EntryPoint, 0o755, program},
	})
	if err != nil {
		return "", fmt.Errorf("packing the bundle: %w", err)
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return "", err
	}
	if b.creditsCopy != "" {
		if err := os.WriteFile(b.creditsCopy, credits, 0o644); err != nil {
			return "", err
		}
	}
	path := filepath.Join(folder, fmt.Sprintf("reckon_%s_%s_%s.mcpb", b.version, b.system, b.arch))
	return path, os.WriteFile(path, archive, 0o644)
}

// program returns the bytes of the binary, building it if none was given.
func (b bundle) program() ([]byte, error) {
	if b.binary != "" {
		return os.ReadFile(b.binary)
	}
	scratch, err := os.MkdirTemp("", "reckon-bundle-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	binary := filepath.Join(scratch, "reckon")
	build := b.goCommand("build", "-trimpath", "-ldflags", "-s -w -X main.version="+b.version,
		"-o", binary, "./cmd/reckon")
	if err := build.Run(); err != nil {
		return nil, fmt.Errorf("building reckon for %s on %s: %w", b.system, b.arch, err)
	}
	return os.ReadFile(binary)
}

// goCommand returns the go command, set to the bundle's system and processor.
func (b bundle) goCommand(args ...string) *exec.Cmd {
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+b.system, "GOARCH="+b.arch), os.Stderr
	return cmd
}

type file struct {
	name string
	mode fs.FileMode
	data []byte
}

func pack(files []file) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: time.Now()}
		header.SetMode(f.mode)
		w, err := archive.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := w.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}
