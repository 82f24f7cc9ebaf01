// Package notebook turns a Jupyter notebook into text for a reviewer: everything but what running it wrote.
package notebook

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrInvalid says that the content is not plainly one notebook of format 4.
var ErrInvalid = errors.New("not a valid Jupyter notebook")

// Notebook is what a reviewer is shown, and a trace of what they are not.
type Notebook struct {
	// Text has each cell's source under a heading, and every field that is not known to be an output.
	Text string
	// Outputs is a digest of the outputs, attachments and widget state. It is empty if there are none.
	Outputs string
}

// heading begins each line of Text that is not from a cell's source.
const heading = "# %% "

// bookkeeping is the cell metadata that Jupyter, Colab and Kaggle rewrite as a cell is run or viewed.
var bookkeeping = []string{"execution", "ExecuteTime", "executionInfo", "outputId", "collapsed", "scrolled"}

// Read holds only one cell's outputs in memory at a time.
func Read(content io.Reader) (Notebook, error) {
	r := reader{json: json.NewDecoder(transform.NewReader(content, unicode.BOMOverride(transform.Nop)))}
	if err := r.notebook(); err != nil {
		return Notebook{}, fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	read := Notebook{Text: r.text.String()}
	if r.outputs.hash != nil {
		read.Outputs = fmt.Sprintf("%x", r.outputs.hash.Sum(nil))
	}
	return read, nil
}

type reader struct {
	json    *json.Decoder
	text    strings.Builder
	outputs digest
}

// fields are those of one JSON object that are to be shown.
type fields map[string]json.RawMessage

func (r *reader) notebook() error {
	hasCells := false
	others := fields{}
	err := r.object(func(key string) error {
		switch key {
		case "cells":
			hasCells = true
			return r.cells()
		case "metadata":
			return r.metadata(others, nil)
		}
		return r.keep(others, key)
	})
	if err != nil {
		return err
	}
	if _, err := r.json.Token(); !hasCells || !errors.Is(err, io.EOF) {
		return errors.New("it has no cells, or more follows it")
	}
	r.text.WriteString(heading + "notebook\n")
	return r.writeFields(others)
}

func (r *reader) cells() error {
	if err := r.expect('['); err != nil {
		return err
	}
	for r.json.More() {
		if err := r.cell(); err != nil {
			return err
		}
	}
	return r.expect(']')
}

func (r *reader) cell() error {
	var kind string
	var code source
	others := fields{}
	err := r.object(func(key string) error {
		switch key {
		case "cell_type":
			return r.json.Decode(&kind)
		case "source":
			return r.json.Decode(&code)
		case "outputs", "attachments":
			return r.json.Decode(&r.outputs)
		case "execution_count":
			return r.json.Decode(new(float64))
		case "id":
			return r.json.Decode(new(string))
		case "metadata":
			return r.metadata(others, bookkeeping)
		}
		return r.keep(others, key)
	})
	if err != nil {
		return err
	}
	if !slices.Contains([]string{"code", "markdown", "raw"}, kind) {
		return fmt.Errorf("a cell is of type %q", kind)
	}
	r.text.WriteString(heading + kind + " cell\n")
	err = r.writeFields(others)
	r.writeSource(string(code))
	return err
}

// metadata is shown because it can change what runs: a kernel, or a tag that skips a cell.
func (r *reader) metadata(shown fields, passedOver []string) error {
	return r.object(func(key string) error {
		switch {
		case key == "widgets":
			return r.json.Decode(&r.outputs)
		case slices.Contains(passedOver, key):
			return r.json.Decode(new(json.RawMessage))
		}
		return r.keep(shown, "metadata."+key)
	})
}

// object has field read the value of each key. A key that comes twice is refused, since programs differ on which counts.
func (r *reader) object(field func(key string) error) error {
	if err := r.expect('{'); err != nil {
		return err
	}
	seen := map[string]bool{}
	for r.json.More() {
		token, err := r.json.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		if seen[key] {
			return fmt.Errorf("%q comes twice", key)
		}
		seen[key] = true
		if err := field(key); err != nil {
			return err
		}
	}
	return r.expect('}')
}

func (r *reader) expect(delimiter json.Delim) error {
	token, err := r.json.Token()
	if err == nil && token != delimiter {
		return fmt.Errorf("%s is missing", delimiter)
	}
	return err
}

func (r *reader) keep(shown fields, name string) error {
	if shown[name] != nil {
		return fmt.Errorf("%q comes twice", name)
	}
	var value json.RawMessage
	err := r.json.Decode(&value)
	shown[name] = value
	return err
}

func (r *reader) writeFields(shown fields) error {
	for _, name := range slices.Sorted(maps.Keys(shown)) {
		var line bytes.Buffer
		if err := json.Compact(&line, shown[name]); err != nil {
			return err
		}
		fmt.Fprintf(&r.text, "%s%q: %s\n", heading, name, &line)
	}
	return nil
}

// Python ends a line, and so a comment, at a CR too.
var toLF = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (r *reader) writeSource(code string) {
	for line := range strings.Lines(toLF.Replace(code)) {
		// A false heading could make the code below it pass for prose.
		if strings.Contains(line, "%%") && strings.HasPrefix(strings.TrimSpace(line), "#") {
			r.text.WriteString("(in the cell) ")
		}
		r.text.WriteString(strings.TrimSuffix(line, "\n") + "\n")
	}
}

// source is stored as one string, or as a list of them to be joined.
type source string

func (s *source) UnmarshalJSON(value []byte) error {
	var lines []string
	if json.Unmarshal(value, &lines) != nil {
		return json.Unmarshal(value, (*string)(s))
	}
	*s = source(strings.Join(lines, ""))
	return nil
}

// digest takes in JSON values without keeping them.
type digest struct{ hash hash.Hash }

func (d *digest) UnmarshalJSON(value []byte) error {
	if len(bytes.Trim(value, "[]{} \t\r\n")) == 0 {
		return nil
	}
	if d.hash == nil {
		d.hash = sha256.New()
	}
	d.hash.Write(value)
	return nil
}
