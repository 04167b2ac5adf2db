package words

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// sayers are the functions that take an English format, with its place among their arguments.
var sayers = map[string]int{"words.New": 0, "New": 0, "blog.Errorf": 1, "Errorf": 1, "blog.Causef": 2, "Causef": 2}

// spokenFolders have the texts that a page, a push or an archive may show.
var spokenFolders = []string{
	"../words", "../blog", "../service", "../photo", "../clip", "../media", "../platform", "../../feed", "../transfer/export", "../transfer/importer",
	"../front/web", "../front/form", "../front/route", "../front/upload", "../front/download",
}

var (
	inTemplate = regexp.MustCompile(`[{(= ](?:t|markup) ("[^"]*")`)
	inScript   = regexp.MustCompile(`\bsay\(("[^"]*")`)
)

// source is the English texts that the program has.
type source struct{ texts, scripts map[string]bool }

func readSource(t *testing.T) source {
	found := source{map[string]bool{}, map[string]bool{}}
	for _, folder := range spokenFolders {
		err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			if !entry.IsDir() && !strings.HasSuffix(path, "_test.go") {
				found.read(t, path)
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return found
}

func (s source) read(t *testing.T, path string) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	switch filepath.Ext(path) {
	case ".html":
		for _, match := range inTemplate.FindAllSubmatch(text, -1) {
			note(s.texts, unquoted(string(match[1])))
		}
	case ".js":
		for _, match := range inScript.FindAllSubmatch(text, -1) {
			note(s.scripts, unquoted(string(match[1])))
		}
	case ".go":
		file, err := parser.ParseFile(token.NewFileSet(), path, text, 0)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			for _, expression := range formatsIn(node) {
				note(s.texts, constant(expression))
			}
		}
	}
}

// formatsIn returns the formats of a call, the elements of a list of formats, and an import's reasons for leaving something out.
func formatsIn(node ast.Node) (formats []ast.Expr) {
	switch node := node.(type) {
	case *ast.CallExpr:
		if at, says := sayers[types.ExprString(node.Fun)]; says && at < len(node.Args) {
			return node.Args[at : at+1]
		}
	case *ast.CompositeLit:
		if kind := types.ExprString(node.Type); !strings.HasSuffix(kind, "]words.Format") && !strings.HasSuffix(kind, "]Format") {
			return nil
		}
		for _, element := range node.Elts {
			if pair, isPair := element.(*ast.KeyValueExpr); isPair {
				element = pair.Value
			}
			formats = append(formats, element)
		}
	case *ast.ValueSpec:
		if slices.Contains([]string{"Skip", "skip", "Doubt"}, types.ExprString(node.Type)) {
			return node.Values
		}
	}
	return formats
}

func constant(expression ast.Expr) string {
	switch expression := expression.(type) {
	case *ast.BasicLit:
		return unquoted(expression.Value)
	case *ast.BinaryExpr:
		return constant(expression.X) + constant(expression.Y)
	}
	return ""
}

func unquoted(literal string) string {
	text, _ := strconv.Unquote(literal) // A number is no text.
	return text
}

// note leaves out a format that only puts others together.
func note(texts map[string]bool, text string) {
	if strings.Trim(verb.ReplaceAllString(text, ""), " .,:") != "" {
		texts[text] = true
	}
}
