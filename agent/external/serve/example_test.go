package serve_test

import (
	"bytes"
	"fmt"
	"log"
	"strings"

	"github.com/headway/headway/agent/external/serve"
	"github.com/headway/headway/agent/train"
)

func ExampleLines() {
	cfg, err := serve.Task("paper")
	if err != nil {
		log.Fatal(err)
	}
	env, err := train.NewEnvironment(cfg)
	if err != nil {
		log.Fatal(err)
	}
	var answers bytes.Buffer
	err = serve.Lines(env, strings.NewReader(`{"reset":true}`+"\n"+`{"action":0.5}`), &answers, 1)
	greeting, rest, _ := strings.Cut(answers.String(), "\n")
	fmt.Println(greeting, strings.Count(rest, "\n"), err)
	// Output: {"protocol":1,"observation_size":15,"step_s":0.1} 2 <nil>
}
