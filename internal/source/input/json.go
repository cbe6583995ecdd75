package input

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// sniffBytes is how much of a file must be JSON for it to be streamed as JSON.
const sniffBytes = 64 << 10

func opensJSON(text []byte) bool {
	return bytes.IndexAny(bytes.TrimSpace(text), "{[") == 0
}

// startsAsJSON tells JSON from flow YAML, which opens in the same way.
func startsAsJSON(start []byte) bool {
	err := jsontext.NewDecoder(bytes.NewReader(start), jsontext.AllowDuplicateNames(true)).SkipValue()
	return err == nil || errors.Is(err, io.ErrUnexpectedEOF)
}

// lineCounter keeps what the decoder has read ahead, to turn its offsets into lines.
type lineCounter struct {
	source io.Reader
	ahead  bytes.Buffer
	offset int64
	line   int
}

func (c *lineCounter) Read(p []byte) (int, error) {
	if c.ahead.Len() > maxObjectBytes {
		return 0, errObjectTooLarge
	}
	n, err := c.source.Read(p[:min(len(p), sniffBytes)])
	c.ahead.Write(p[:n])
	return n, err
}

// lineAt takes offsets in rising order.
func (c *lineCounter) lineAt(offset int64) int {
	if offset > c.offset {
		c.line += bytes.Count(c.ahead.Next(int(offset-c.offset)), []byte("\n"))
		c.offset = offset
	}
	return c.line
}

// jsonStream reads JSON documents, and holds only one item of a list at a time.
type jsonStream struct {
	decoder *jsontext.Decoder
	lines   *lineCounter
	found   *collector
	// members is the document so far, without its items.
	members []byte
}

// readJSONThenYAML reads objects and arrays for as long as they come. Anything after them, such as "---", is YAML.
func readJSONThenYAML(text io.Reader, found *collector) error {
	lines := &lineCounter{source: text, line: 1}
	stream := &jsonStream{decoder: jsontext.NewDecoder(lines), lines: lines, found: found}
	for kind := stream.decoder.PeekKind(); kind == '{' || kind == '['; kind = stream.decoder.PeekKind() {
		read := stream.document
		if kind == '[' {
			read = stream.array
		}
		err := read()
		if _, isSyntax := errors.AsType[*jsontext.SyntacticError](err); isSyntax && !isLimit(err) {
			unread := slices.Concat(stream.members, lines.ahead.Bytes())
			return found.unparsed(stream.locate(err), io.MultiReader(bytes.NewReader(unread), text))
		} else if err != nil {
			return stream.locate(err)
		}
	}
	line := lines.lineAt(stream.decoder.InputOffset())
	if _, err := stream.decoder.ReadToken(); err != nil && !errors.Is(err, io.EOF) {
		if _, isSyntax := errors.AsType[*jsontext.SyntacticError](err); !isSyntax {
			return stream.locate(err)
		}
	}
	return readYAML(bufio.NewReader(io.MultiReader(&lines.ahead, text)), line, found)
}

// document rebuilds the object without its items, which go to the collector one by one.
func (s *jsonStream) document() error {
	if _, err := s.decoder.ReadToken(); err != nil {
		return err
	}
	line := s.lines.lineAt(s.decoder.InputOffset())
	text := []byte("{")
	textEnd := line
	for s.decoder.PeekKind() != '}' {
		token, err := s.decoder.ReadToken()
		if err != nil {
			return err
		}
		name := token.String()
		if len(text) > 1 {
			text = append(text, ',')
		}
		// Members stay on their lines, so that a fault in one can be located.
		nameLine := s.lines.lineAt(s.decoder.InputOffset())
		text = append(text, bytes.Repeat([]byte("\n"), min(nameLine-textEnd, sniffBytes))...)
		if text, err = jsontext.AppendQuote(text, name); err != nil {
			return err
		}
		text = append(text, ':')
		s.members = text

		member := jsontext.Value("[]")
		if name == "items" && s.decoder.PeekKind() == '[' {
			s.found.beginList(newValue(append(bytes.Clone(text), "[]}"...), line))
			err = s.eachItem(s.found.item)
		} else {
			member, err = s.decoder.ReadValue()
		}
		if err != nil {
			return err
		}
		text = append(text, member...)
		textEnd = nameLine + bytes.Count(member, []byte("\n"))
		if len(text) > maxObjectBytes {
			return atLine(line, errObjectTooLarge)
		}
	}
	if _, err := s.decoder.ReadToken(); err != nil {
		return err
	}
	return s.found.document(newValue(append(text, '}'), line))
}

// array reads a bare array, each item of which is a document.
func (s *jsonStream) array() error {
	return s.eachItem(s.found.document)
}

func (s *jsonStream) eachItem(take func(value) error) error {
	if _, err := s.decoder.ReadToken(); err != nil {
		return err
	}
	for s.decoder.PeekKind() != ']' {
		item, err := s.decoder.ReadValue()
		if err != nil {
			return err
		}
		line := s.lines.lineAt(s.decoder.InputOffset() - int64(len(item)))
		s.lines.lineAt(s.decoder.InputOffset())
		if err := take(newValue(item, line)); err != nil {
			return err
		}
	}
	_, err := s.decoder.ReadToken()
	return err
}

func (s *jsonStream) locate(err error) error {
	if _, located := errors.AsType[*Error](err); located {
		return err
	}
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, errObjectTooLarge):
		return atLine(s.lines.line, errObjectTooLarge)
	case !ok:
		return atLine(s.lines.line, err)
	case errors.Is(err, jsontext.ErrDuplicateName):
		return faultf(s.lines.lineAt(syntax.ByteOffset), "duplicate key %q", syntax.JSONPointer.LastToken())
	default:
		return faultf(s.lines.lineAt(syntax.ByteOffset), "invalid JSON: %w", syntax.Err)
	}
}
