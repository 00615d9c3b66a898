package recording_test

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/scenarios/recording"
	"github.com/headway/headway/sim"
)

func read(text, mapping string) (*recording.Recording, error) {
	var columns recording.Columns
	if err := columns.UnmarshalText([]byte(mapping)); err != nil {
		return nil, err
	}
	return recording.Read("f.csv", strings.NewReader(text), columns)
}

func mustRead(t *testing.T, text string) *recording.Recording {
	rec, err := read(text, "")
	require.NoError(t, err)
	return rec
}

// cruise drives without a shield, so that the ego holds its speed.
func cruise(t *testing.T, d *recording.Drive) sim.Trace {
	cfg := sim.DefaultConfig()
	cfg.Shielded = false
	trace, err := sim.Run(cfg, d.Traffic(), coast{}, 1)
	require.NoError(t, err)
	return trace
}

// In every file, the leader goes from 10 to 11 m/s in 1 s. A follower starts at 9 m/s and 20 m.
func TestLayouts(t *testing.T) {
	for name, c := range map[string]struct {
		text, mapping string
		follower      bool
	}{
		"NGSIM":                {"pair_id,time_s,spacing_m,follower_speed_mps,relative_speed_mps,leader_speed_mps\n7,0,20,9,1,10\n7,1,21.5,9,2,11\n", "", true},
		"spreadsheet":          {"I-80\n\nPAIR_ID;Time_S;Spacing_M;Follower_Speed_MPS;Leader_Speed_MPS\n7;0,0;20;9;10\n;;;;\n7;1,0;21,5;9;11\n", "", true},
		"OpenACC":              {"Date,8,10,2019\r\nVehicle_order,A,B,\r\nTime,Speed1,E1,Speed2,E2,IVS1\r\n430,10,,9,,20\r\n431,11,,9,,21.5\r\n", "", true},
		"I-24":                 {",index,Time,Velocity,SpaceGap,DistanceGPS\n0,5,1618525180.9,36,252,0\n1,6,1618525181.9,39.6,30,0\n", "", false},
		"drive cycle":          {"cycSecs,cycMps,cycGrade\n0,10,0\n1,11,0\n", "", false},
		"brackets":             {"t [ms],Lead speed (km/h),Speed (m/s),Gap (cm)\n0,36,9,2000\n1000,39.6,9,2150\n", "", true},
		"two brackets":         {"Time,Speed (OBD)(km/h)\n0,36\n1,39.6\n", "", false},
		"roles in brackets":    {"t,Speed (ego) [m/s],Speed (lead) [km/h],Gap (radar) raw [m]\n0,9,36,20\n1,9,39.6,21.5\n", "", true},
		"in a unit":            {"Time (in ms),Speed (in km/h)\n0,36\n1000,39.6\n", "", false},
		"a remark for a unit":  {"Time,Speed (GPS)\n0,36\n1,39.6\n", "leader=Speed (GPS):km/h", false},
		"suffixes":             {"elapsed_min,v_lead_kph,v_ego,range_m\n0,36,9,20\n0.016666667,39.6,9,21.5\n", "", true},
		"units row":            {"time,speed\nms,km/h\n0,36\n1000,39.6\n", "", false},
		"dates":                {"timestamp,speed\n2024-05-31T23:59:59.5+02:00,10\n2024-05-31 22:00:00.5,11\n", "", false},
		"dotted dates":         {"time;speed\n31.05.2024 23:59:59,5;10\n01.06.2024 00:00:00,5;11\n", "", false},
		"midnight":             {"time,speed\n23:59:59.5,10\n00:00:00.5,11\n", "", false},
		"minutes":              {"time,speed\n59:59.5,10\n00:00.5,11\n", "", false},
		"phone":                {"seconds_elapsed,GPS Speed (m/s)\n0,10\n1,11\n", "", false},
		"Unix ms":              {"time,speed\n1618525180900,10\n1618525181900,11\n", "", false},
		"mapping":              {"a,b,c,d\n0,36,9,20\n1000,39.6,9,21.5\n", "time=a:ms, leader=B:km/h, follower=c, gap=d", true},
		"CAN signals":          {"Time[s],CAN1::ACC::Lead,CAN1::ESP::v[km/h],d\n0,36,32.4,20\n1,39.6,32.4,21.5\n", "leader=CAN1::ACC::Lead:km/h,follower=CAN1::ESP::v,gap=d", true},
		"part mapped":          {"time,front_kmh,ego_speed,gap\n0,36,9,20\n1,39.6,9,21.5\n", "leader=front_kmh", true},
		"spelt out":            {"time_seconds,speed_meters_per_second\n0,10\n1,11\n", "", false},
		"in words":             {"Test Time (secs),Speed in kilometres per hour\n0,36\n1,39.6\n", "", false},
		"only a unit":          {"time_s,mps,grade\n0,10,0\n1,11,0\n", "", false},
		"only km/h":            {"secs,km/h\n0,36\n1,39.6\n", "", false},
		"ULTra-AV":             {"Time_Index,Speed_LV,Speed_FAV,Spatial_Gap,Trajectory_ID\n0,10,9,20,0\n1,11,9,21.5,0\n", "", true},
		"radar":                {"Time_s,VehSpd_kph,Range_m,RangeRate_mps\n0,32.4,20,1\n1,32.4,21.5,2\n", "", true},
		"closing speed":        {"time,ego_speed,gap,relative_speed\n0,9,20,-1\n1,9,21.5,-2\n", "", true},
		"zones":                {"time,speed\n2024-05-31T10:00:00.5+0000,10\n2024-05-31 12:00:01.5 +0200,11\n", "", false},
		"day first":            {"time,speed\n01/02/2024 23:59:59.5,10\n02/02/2024 00:00:00.5,11\n", "", false},
		"month first":          {"time,speed\n2/1/24 11:59:59 PM,10\n2/2/24 12:00:00 AM,11\n", "", false},
		"MATLAB":               {"Time,speed\n0 sec,36 km/h\n1 sec,39.6km/h\n", "", false},
		"days":                 {"time,speed\n45443.5,10\n45443.500011574074,11\n", "time=time:days", false},
		"frames":               {"frame,speed\n30,10\n60,11\n", "time=frame:30Hz", false},
		"no header":            {"0,20,36,9\n1,21.5,39.6,9\n", "time=1,leader=3:km/h,follower=4,gap=2", true},
		"like numbers":         {"1,2,10\n2,2,11\n", "time=1,leader=3", false},
		"only a title":         {"Run 7; wet; 2024\n\n0,5;1;10,0\n1,5;1;11,0\n", "time=1,leader=3", false},
		"numbered":             {"Date,8,10\nZeit;Tempo (km/h);gap;ego\n0;36;20;9\n1;39,6;21,5;9\n", "time=1,leader=2", true},
		"over units":           {"Zeit,Tempo\nms,km/h\n0,36\n1000,39.6\n", "time=1,leader=2", false},
		"twins":                {"time,lead,Lead\n0,5,10\n1,5,11\n", "leader=3", false},
		"pandas":               {"0,1\n0,10\n1,11\n", "time=0,leader=1", false},
		"a clock's format":     {"Time,Speed\nhh:mm:ss,km/h\n14:00:00,36\n14:00:01,39.6\n", "", false},
		"one unit":             {"Time,Speed\n,km/h\n0,36\n1,39.6\n", "", false},
		"units below a legend": {"Time,Speed\nsince start,at the wheels\n[ms],[km/h]\n0,36\n1000,39.6\n", "", false},
		"a zone for a unit":    {"Timestamp (UTC),speed\n2024-05-31 22:00:00,10\n2024-05-31 22:00:01,11\n", "", false},
		"slashes mapped":       {"t/ms,v1/kmh\n0,36\n1000,39.6\n", "time=t/ms,leader=v1/kmh", false},
		"camels mapped":        {"StampMs,FrontKmh\n0,36\n1000,39.6\n", "time=1,leader=2", false},
		"run together":         {"timems,speedkmh\n0,36\n1000,39.6\n", "time=timems,leader=speedkmh", false},
		"time of day":          {"TimeOfDay,speed\n50000,10\n50001,11\n", "time=TimeOfDay", false},
		"pandas from 1":        {"0,1,2\n7,0,10\n8,1,11\n", "time=1,leader=2", false},
		"pandas's index":       {",0,1,2\n0,7,0,10\n1,8,1,11\n", "time=1,leader=2", false},
		"counted":              {"1,2\n0,10\n1,11\n", "time=1,leader=2", false},
		"CAN numbers":          {"384,37\n10,0\n11,1\n", "time=37,leader=384", false},
		"unit mapped":          {"time,speed\n0,36\n1,39.6\n", "speed=speed:km/h", false},
	} {
		rec, err := read(c.text, c.mapping)
		require.NoError(t, err, name)
		require.Len(t, rec.Drives, 1, name)
		trace := cruise(t, rec.Drives[0])
		require.Len(t, trace, 11, name)

		speed, gap := 10.0, 4+1.5*10
		if c.follower {
			speed, gap = 9, 20
		}
		last := trace[10]
		assert.InDeltaSlice(t, []float64{speed, 11, gap + 10.5 - speed, 1}, []float64{last.Ego.Speed, last.Lead.Speed, last.Lead.Gap, trace[3].Lead.Accel}, 1e-6, name)
		_, recorded := rec.Drives[0].Follower(new(sim.DefaultConfig()))
		assert.Equal(t, c.follower, recorded, name)
	}
}

func names(rec *recording.Recording) (list []string) {
	for _, d := range rec.Drives {
		list = append(list, fmt.Sprintf("%s: %.4g s", d.Name, d.Duration()))
	}
	return list
}

func TestAFollowerWithNoSpacingStillHasItsComfort(t *testing.T) {
	result, ok := mustRead(t, "time,lead_speed,ego_speed\n0,10,9\n1,11,7\n").Drives[0].Follower(new(sim.DefaultConfig()))
	require.True(t, ok)
	assert.InDelta(t, 2, result.MaxDecel, 1e-9)
	assert.False(t, result.MinGap.Exists())
}

func TestPairsAndAbsentCars(t *testing.T) {
	platoon := mustRead(t, "Time,Speed1,Speed2,Speed5,Speed6,Speed7,IVS1,IVS5,IVS6\n0,9,9,,9,9,20,,20\n1,9,9,,9,9,20,,20\n")
	assert.Equal(t, []string{"car 1: 1 s", "car 6: 1 s"}, names(platoon))
	interleaved := mustRead(t, "trip,time,speed\na,0,1\nb,0,2\na,1,1\nb,2,2\n")
	assert.Equal(t, []string{"pair a: 1 s", "pair b: 2 s"}, names(interleaved))
}

// steady returns 30 s of steady following at 10 Hz, with the rows that edit rewrites.
func steady(edit func(i int) (cells string, changed bool)) string {
	text := "time_s,lead_speed_mps,ego_speed_mps,gap_m\n"
	for i := range 301 {
		if cells, changed := edit(i); !changed {
			text += fmt.Sprintf("%g,20,20,30\n", float64(i)/10)
		} else if cells != "" {
			text += fmt.Sprintf("%g,%s\n", float64(i)/10, cells)
		}
	}
	return text
}

func TestRepairs(t *testing.T) {
	for name, c := range map[string]struct {
		from, to int
		cells    string
		drives   []string
		note     string
	}{
		"empty cells":    {50, 60, ",20,30", []string{": 30 s"}, "short holes, bridged by a straight line: 1"},
		"absent rows":    {50, 68, "", []string{": 30 s"}, "short holes, bridged by a straight line: 1"},
		"a long hole":    {50, 100, "NaN,20,30", []string{"part 1: 4.9 s", "part 2: 20 s"}, "long holes, at which a drive was split: 1"},
		"a stub":         {3, 100, "", []string{": 20 s"}, "left out: 3"},
		"a late spacing": {0, 10, "20,20,", []string{": 29 s"}, "left out: 10"},
		"no spacing":     {50, 150, "20,20,0", []string{": 30 s"}, "rows without a spacing, in which only the speeds count: 100"},
		"no target":      {50, 60, "0,20,0", []string{": 30 s"}, "as loggers write for no target, taken as missing: 10"},
		"none for long":  {50, 100, "0,20,", []string{"part 1: 4.9 s", "part 2: 20 s"}, "for no target, taken as missing: 50"},
		"a negative gap": {50, 51, "20,20,-0.01", []string{": 30 s"}, `impossible cells, taken as missing: 1 (line 52: gap_m is "-0.01", but a gap cannot be negative)`},
		"reversing":      {50, 51, "-0.6,20,30", []string{": 30 s"}, `lead_speed_mps is "-0.6", but a car that reverses`},
		"a sentinel":     {50, 53, "20,255,30", []string{": 30 s"}, `taken as missing: 3 (line 52: ego_speed_mps is "255", which no car reaches)`},
		"text":           {50, 51, "#DIV/0!,20,30", []string{": 30 s"}, `lead_speed_mps is "#DIV/0!", which is not a number`},
		"a short row":    {300, 301, "2", []string{": 29.9 s"}, "broken rows, left out: 1 (line 302: the row has 2 cells"},
		"a stray quote":  {50, 51, `20,2"0,30`, []string{": 30 s"}, "broken rows, left out: 1 (line 52"},
		"an early time":  {50, 51, "20,20,30\n0,5,5,5", []string{": 30 s"}, "out of order, left out: 1"},
		"a late time":    {50, 51, "20,20,30\n999,5,5,5", []string{": 30 s"}, "out of order, left out: 1"},
		"a footer":       {300, 301, "20,20,30\nMean,20,20,30", []string{": 30 s"}, `time_s is "Mean"`},
		"a spike":        {50, 51, "20,20,1", []string{": 30 s"}, "spikes in spacing, ignored: 1"},
	} {
		rec := mustRead(t, steady(func(i int) (string, bool) { return c.cells, c.from <= i && i < c.to }))
		assert.Equal(t, c.drives, names(rec), name)
		assert.Contains(t, strings.Join(rec.Notes, "\n"), c.note, name)
		for _, d := range rec.Drives {
			theirs, _ := d.Follower(new(sim.DefaultConfig()))
			assert.InDelta(t, 30, float64(theirs.MinGap), 1e-9, name)
			assert.InDelta(t, 30, float64(cruise(t, d).Result().MinGap), 1e-9, name)
		}
	}
}

func TestZerosForNoTarget(t *testing.T) {
	stopped := mustRead(t, "time,lead_speed,ego_speed,gap\n0,3,3,9\n1,0.5,0.5,9\n2,0,0,0\n9,0,0,0\n10,0,0,9\n11,0,0,9\n12,0,0,9\n")
	assert.NotContains(t, strings.Join(stopped.Notes, "\n"), "no target", "a car that was seen to stop")

	second := mustRead(t, "time,lead_speed,second_speed,second_gap\n0,20,20,30\n1,20,0,0\n2,20,20,30\n")
	assert.Contains(t, strings.Join(second.Notes, "\n"), "for no target, taken as missing: 1")
}

func TestOnlyAPublishedLayoutNeedsNoUnits(t *testing.T) {
	assert.Empty(t, mustRead(t, "Time,Speed1,Speed2,IVS1\n0,9,9,20\n1,9,9,20\n").Notes)
	assert.Contains(t, mustRead(t, "Time,Speed1,Speed2\n0,9,9\n1,9,9\n").Notes[0], `"Speed1" (no unit stated; taken as m/s)`)
}

func TestFaultsNameTheirLine(t *testing.T) {
	for _, c := range [][3]string{
		{"time,speed\n0,1\n1,1\n2,1\n0,1\n0.5,1\n", "", "f.csv:5: time runs backwards, by 2 s"},
		{"time,speed\n0,1\n1,1\n2,1\n0,1\n1,1\n2,1\n", "", "f.csv:5: time runs backwards, by 2 s"},
		{"stamp,front\n0,100\n1,101\n", "time=stamp,leader=front", "f.csv:2: front is 100, which no car reaches in m/s"},
		{"stamp,front\n0,1\n100,1\n", "time=stamp,leader=front", "stamp rises by 100 a row and states no unit"},
		{"0,100\n1,101\n", "time=1,leader=2", `f.csv:1: column 2 is 100, which no car reaches in m/s; if it is km/h, pass --columns "leader=2:km/h"`},
		{"0,10\n1,11\n", "time=0,leader=1", "columns are numbered from 1"},
		{"0,10\n1,11\n", "time=1,leader=3", `--columns asks for "1", "3"`},
		{"time_s,speed\n0,1\n0.01,1\n", "", "there is no drive: that takes rows over 0.1 s or more"},
		{"time,lead,rr\n0,1,1\n1,1,1\n", "range_rate=rr", "range_rate stands in for leader"},
		{"time,speed\n0,60\n1,110\n", "", `f.csv:3: speed is 110, which no car reaches in m/s; if it is km/h, pass --columns "leader=speed:km/h"`},
		{"time,speed_kmh\n0,1\n1,inf\n2,inf\n", "", `f.csv:3: speed_kmh is "inf", which no car reaches; 2 of that column's 3 cells cannot be used`},
		{"time,speed\n0,-3\n1,-3\n", "", `f.csv:2: speed is "-3", but a car that reverses`},
		{"time,lead,ego,gap\n0,1,1,-1\n", "", `f.csv:2: gap is "-1", but a gap cannot be negative`},
		{"time,speed (knots)\n0,1\n", "", `f.csv:1: column "speed (knots)" has the unit "knots"`},
		{"time,Speed (GPS)\n0,1\n", "", `to give one, pass --columns "leader=Speed (GPS):UNIT"`},
		{"time,speed\ns,knots\n0,1\n", "", `f.csv:2: column "speed" has the unit "knots"`},
		{"time [\xb5s],speed\n0,1\n", "", `f.csv:1: the unit of column "time [\xb5s]" is not in UTF-8`},
		{"Time (UTC),speed\n0,1\n", "", `f.csv:1: column "Time (UTC)" has the unit "UTC"`},
		{"time,speed\nticks,km/h\n0,1\n", "", `to give one, pass --columns "time=time:s"`},
		{"time,speed,Speed\n0,1,2\n", "", `f.csv:1: two columns are named "speed"`},
		{"time,speed\n0,1\n100,1\n200,1\n", "", `time rises by 100 a row and states no unit; pass --columns "time=time:ms"`},
		{"time,speed\n31/05/2024 10:00,1\n", "", "f.csv:2: time is"},
		{"time,speed\n0,1\n0,2\n1,1\n1,2\n", "", "many rows repeat the time"},
		{"time,speed\n0,1\n1", "", "f.csv:3: the row has 1 cells"},
		{"time,speed\n0,\n1,\n", "", `there is no drive: the column "speed" is empty`},
		{"time,speed,trip\n0,1,\n1,1,\n", "", `there is no drive: the column "trip" is empty`},
		{"Vehicle_ID,Global_Time,v_Vel,Preceding\n1,1.11E+12,9,2\n1,1.11E+12,9,2\n1,1.11E+12,9,2\n", "", "if a spreadsheet has rounded it"},
		{"time,speed\n", "", "f.csv: there is no drive"},
		{"time,ego_speed\n0,1\n", "", `f.csv:1: the needed columns are not among "time, ego_speed"`},
		{"time,speed\n0,1\n", "gap=d", `f.csv:1: the needed columns are not among "time, speed"; --columns asks for "d"`},
		{"Run 7\nstamp,front\n0,1\n", "time=stamp,leader=fornt", `f.csv:2: there is no column "fornt"; did you mean "front"?`},
		{strings.Replace(traceHeader, "mode,", "", 1), "", "f.csv:1: the trace lacks the column mode\nWith --columns time=time_s it is read as any other recording"},
		{"", "pace=v", `"pace=v" is not ROLE=NAME`},
		{"", "leader=v:knots", `has the unit "knots"`},
	} {
		_, err := read(c[0], c[1])
		assert.ErrorContains(t, err, c[2])
	}
}

func TestALongTrackKeepsEveryRow(t *testing.T) {
	var text strings.Builder
	text.WriteString("time,speed\n")
	for i := range 10_000 {
		fmt.Fprintf(&text, "%g,%g\n", float64(i)/10, 20+float64(i)/1000)
		if i%7 == 3 {
			text.WriteString("1e6,0\n")
		}
	}
	trace := cruise(t, mustRead(t, text.String()).Drives[0])
	require.Len(t, trace, 10_000)
	for i, row := range trace {
		require.InDelta(t, 20+float64(i)/1000, row.Lead.Speed, 1e-9)
	}
}

// traceHeader has the columns that every trace needs.
const traceHeader = "time_s,ego_position_m,ego_speed_mps,ego_accel_mps2,gap_m,lead_speed_mps,lead_accel_mps2," +
	"request_mps2,low_mps2,high_mps2,command_mps2,mode,guaranteed\n"

// A watchedSource is slow, and notes a read that ends after the caller has taken it back.
type watchedSource struct {
	io.Reader
	takenBack, readLate atomic.Bool
}

func (s *watchedSource) Read(b []byte) (int, error) {
	time.Sleep(time.Millisecond)
	if s.takenBack.Load() {
		s.readLate.Store(true)
	}
	return s.Reader.Read(b)
}

func TestAFaultLeavesNothingReadingTheSource(t *testing.T) {
	for header, row := range map[string]string{
		"time,speed\n": "%d.0000000000,10\n", traceHeader: "%d,0,10,0,50,10,0,0,-1,1,0,normal,1\n",
	} {
		var text bytes.Buffer
		text.WriteString(header)
		for i := range 40_000 {
			fmt.Fprintf(&text, row, i%12_000)
		}
		source := &watchedSource{Reader: &text}
		_, err := recording.Read("f.csv", source, recording.Columns{})
		source.takenBack.Store(true)
		require.ErrorContains(t, err, "f.csv:1200")
		time.Sleep(20 * time.Millisecond)
		assert.False(t, source.readLate.Load(), header)
	}
}

// FuzzRead requires a clear error, or drives whose motion is finite and forward.
func FuzzRead(f *testing.F) {
	f.Add("pair_id,time_s,spacing_m,follower_speed_mps,leader_speed_mps\n1,0,20,9,10\n1,0.5,,9,11\n1,1,40,9,3\n2,0,5,1,1\n", "")
	f.Add("Title\nTime;Speed1;Speed2;Speed3;IVS1;IVS2\n0;1,5;2;;9;\n9;1;2;3;9;9\n10;1;2;3;9;9\n", "")
	f.Add("time_s,ego_position_m,ego_speed_mps,ego_accel_mps2,gap_m,lead_speed_mps,lead_accel_mps2,request_mps2,low_mps2,high_mps2,command_mps2,mode,guaranteed\n"+
		"0,0,5,0,,,,0,0,0,0,normal,1\n0.1,0.5,5,0,9,4,0,0,0,0,0,normal,1\n0.2,1,5,0,6,4,0,0,0,0,0,normal,1\n", "")
	f.Add("a\tb (mph)\ns\t\n10:00:00\t3\n10:00:01.5\t4\n", "time=a,leader=b")
	f.Add("Vehicle_ID,Frame_ID,v_length,v_Vel,Preceding,Space_Headway\n2,20,15,40,1,80\n1,1,15,40,2,80\n2,1,15,40,1,80\n1,20,15,40,0,0\n", "")
	f.Add("0;9;20;1;8\n1;9;21;1;\n2;9;0;0;8\n", "time=1,follower=2,gap=3,range_rate=4,second=5")
	episode, err := sim.NewEpisode(sim.DefaultConfig())
	require.NoError(f, err)

	f.Fuzz(func(t *testing.T, text, mapping string) {
		rec, err := read(text, mapping)
		if err != nil {
			return
		}
		for _, d := range rec.Drives {
			if theirs, ok := d.Follower(new(sim.DefaultConfig())); ok {
				require.True(t, sim.Measure(theirs.RMSJerk+theirs.RMSAccel).Exists())
			}
			episode.Reset(d.Traffic(), 1)
			for range 50 {
				r := episode.Step(0)
				sum := r.Lead.Gap + r.Lead.Speed + r.Lead.Accel + r.Ego.Speed + r.SetSpeed + r.TimeGap
				require.True(t, sim.Measure(sum).Exists() && r.Lead.Speed >= 0, "%+v", r)
			}
		}
	})
}

func BenchmarkReadMillionRows(b *testing.B) {
	text := bytes.NewBufferString("pair_id,time_s,spacing_m,follower_speed_mps,relative_speed_mps,leader_speed_mps\n")
	for i := range 1_000_000 {
		sin, cos := math.Sincos(float64(i) / 100)
		fmt.Fprintf(text, "1,%.3f,%.3f,%.3f,%.3f,%.3f\n", float64(i)/10, 30+10*sin, 20-cos, cos, 20.0)
	}
	b.SetBytes(int64(text.Len()))
	b.ReportAllocs()
	for b.Loop() {
		_, err := recording.Read("f.csv", bytes.NewReader(text.Bytes()), recording.Columns{})
		require.NoError(b, err)
	}
}
