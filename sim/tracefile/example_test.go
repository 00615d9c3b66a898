package tracefile_test

import (
	"fmt"
	"strings"

	"github.com/headway/headway/sim/tracefile"
)

func ExampleRead() {
	const file = `time_s,ego_position_m,ego_speed_mps,ego_accel_mps2,gap_m,lead_speed_mps,lead_accel_mps2,request_mps2,low_mps2,high_mps2,command_mps2,mode,guaranteed
0,0,20,0,30,18,0,0,-1,1,0,normal,1
0.1,2,20,0,29.8,18,0,0,-1,1,0,normal,1
`
	trace, err := tracefile.Read("drive.csv", strings.NewReader(file))
	if err != nil {
		panic(err)
	}
	fmt.Printf("%.1f s\n", trace.Result().MinTTC)
	// Output: 14.9 s
}
