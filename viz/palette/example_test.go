package palette_test

import (
	"fmt"

	"github.com/headway/headway/viz/palette"
)

// A line's colour, and a pale one for the band around it.
func Example() {
	line := palette.Series(0)
	fmt.Println(line, palette.Mix(palette.White, line, 0.2))
	// Output: {0 114 178 255} {204 227 240 255}
}
