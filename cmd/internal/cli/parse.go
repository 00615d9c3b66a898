package cli

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// Parse parses a command line, and refuses it if a flag could have no effect, or
// an output would cost the user a file. Flags declare themselves by tags:
//
//	needs:"baseline"   has no effect without that flag or argument, or one of several
//	once:"join them"   would lose its first value to a second; the text is the remedy
//	writes:"html,htm"  names a file to write, with the extensions of its format
//	writes:"{format}"  the same, where another flag's value is the extension
//	into:"car-*.csv"   names a directory to write into, with any pattern that the names have
//
// Every other word of the command line that names a file is taken for an input.
func Parse(parser *kong.Kong, args []string) (*kong.Context, error) {
	command, err := parser.Parse(args)
	if err != nil {
		return nil, err
	}
	given = nil
	for _, step := range command.Path {
		if step.Flag != nil {
			given = append(given, step.Flag.Value)
		} else if step.Positional != nil {
			given = append(given, step.Positional)
		}
	}
	for i, v := range given {
		if v.Tag.Has("once") && slices.Contains(given[:i], v) {
			return nil, fmt.Errorf("--%s is given twice; %s", v.Name, v.Tag.Get("once"))
		}
		if needs := strings.Split(v.Tag.Get("needs"), ","); v.Tag.Has("needs") && !slices.ContainsFunc(needs, Given) {
			return nil, fmt.Errorf("--%s needs --%s", v.Name, strings.Join(needs, " or --"))
		}
		if v.Flag != nil && pathPlaceholder.MatchString(v.Flag.PlaceHolder) && slices.Contains(texts(v), "") {
			return nil, fmt.Errorf("--%s is empty", v.Name) // as from a shell variable that is not set
		}
	}
	return command, declareFiles(command)
}

var pathPlaceholder = regexp.MustCompile("FILE|DIR|PATH")

// given holds the flags and arguments on the command line, as opposed to defaults.
var given []*kong.Value

// Given says whether the command line has a flag or argument, by its name without dashes.
func Given(name string) bool {
	return slices.ContainsFunc(given, func(v *kong.Value) bool { return v.Name == name })
}

// Refuse returns an error if any of the flags is given. The reason reads on from
// the flag's name: "needs a recording".
func Refuse(reason string, flags ...string) error {
	if i := slices.IndexFunc(flags, Given); i >= 0 {
		return fmt.Errorf("--%s %s", flags[i], reason)
	}
	return nil
}

// Ignore is like [Refuse], but only tells the user. It is for a flag whose being idle
// misleads nobody, and which a script may well pass to every run.
func Ignore(reason string, flags ...string) {
	for _, name := range flags {
		if Given(name) {
			Tell([]string{fmt.Sprintf("--%s has no effect here: %s.", name, reason)})
		}
	}
}

// unquoted matches the start of a controller's command that the shell has cut off from the rest.
var unquoted = regexp.MustCompile(`^(\S*=)?(exec|agent):(\S*/)?(python[\d.]*|py|node|julia|sh|bash)$`)

// Explain words the error with which a command line ends, for a terminal.
func Explain(err error, args []string) string {
	text := plainLines(err.Error())
	if slices.ContainsFunc(args, unquoted.MatchString) {
		text += "\nA controller's command needs quotes round it, as in \"exec:python3 controller.py\"."
	}
	return text
}

// texts returns the value of a flag or argument, if it is text or a list of texts.
func texts(v *kong.Value) (all []string) {
	switch target := reflect.Indirect(v.Target); {
	case target.Kind() == reflect.String:
		return []string{target.String()}
	case target.Kind() == reflect.Slice && target.Type().Elem().Kind() == reflect.String:
		for _, item := range target.Seq2() {
			all = append(all, item.String())
		}
	}
	return all
}
