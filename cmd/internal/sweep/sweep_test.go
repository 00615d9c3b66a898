package sweep

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/sim"
)

func load(t *testing.T, text string) (*Sweep, error) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("s.yaml", []byte(text), 0o666))
	return Load("s.yaml", "")
}

func TestVariantsLayerTheirSettings(t *testing.T) {
	s, err := load(t, `
seeds: [7, 3]
settings: {training: {batch: 32, replay: 200}}
matrix:
  preset: [default, paper]
  training: {envs: [1], hidden: [[8, 8], [4]]}
variants:
  - {name: Own, preset: paper, settings: {training.replay: 5000}}
`)
	require.NoError(t, err, "the replay buffer is too small until the matrix sets envs")
	var names []string
	for _, v := range s.variants {
		names = append(names, v.name)
		assert.Equal(t, 32, v.cfg.Training.Batch)
	}
	assert.Equal(t, []string{
		"preset=default,training.envs=1,training.hidden=8x8", "preset=default,training.envs=1,training.hidden=4",
		"preset=paper,training.envs=1,training.hidden=8x8", "preset=paper,training.envs=1,training.hidden=4", "Own",
	}, names)

	tasks := s.tasks()
	require.Len(t, tasks, 10)
	assert.Equal(t, sim.Everyday, tasks[0].cfg.Traffic)
	assert.Equal(t, []int{8, 8}, tasks[0].cfg.Training.Hidden)
	last := tasks[9].cfg
	assert.Equal(t, sim.Paper, last.Traffic)
	assert.Equal(t, uint64(3), last.Training.Seed)
	assert.Equal(t, 5000, last.Training.Replay)
}

func TestThePapersStudyLoads(t *testing.T) {
	s, err := Load("../../../examples/sweeps/paper.yaml", "")
	require.NoError(t, err)
	assert.Len(t, s.tasks(), 5*6)
	authors := s.variants[4].cfg
	assert.Equal(t, agent.PaperReward, authors.Reward.Kind)
	assert.Equal(t, safety.Constant, authors.Shield.LeadModel)
}

func TestFaultsNameTheirLine(t *testing.T) {
	many := "[" + strings.Repeat("1, ", 200) + "1]"
	for text, want := range map[string]string{
		"name: x":                                            "seeds",
		"seeds: 0":                                           "s.yaml:1: seeds must be",
		"seeds: 1e9":                                         "s.yaml:1: seeds must be",
		"seeds: [1, 1]":                                      "s.yaml:1: seeds must list",
		"seeds: [-1]":                                        "s.yaml:1:",
		"seeds: 1\nmatirx: {}":                               `s.yaml:2: unknown key "matirx"; did you mean "matrix"?`,
		"seeds: 1\npreset: nope":                             "s.yaml:2: preset must be one of",
		"seeds: 1\nsettings:\n  episode_time: 0":             "s.yaml:3: ",
		"seeds: 1\nsettings: {training.seed: 1}":             "s.yaml:2: training.seed would be ignored",
		"seeds: 1\nmatrix:\n  guards: [clip]":                `s.yaml:3: unknown key "guards"; did you mean "guard"?`,
		"seeds: 1\nmatrix:\n  guard: clip":                   "s.yaml:3: matrix.guard must list",
		"seeds: 1\nmatrix:\n  guard: []":                     "s.yaml:3: matrix.guard must list",
		"seeds: 1\nmatrix:\n  guard:\n  - clip\n  - no":      "s.yaml:5: ",
		"seeds: 1\nmatrix: {guard: [clip, clip]}":            `s.yaml:2: two variants are called "guard=clip"`,
		"seeds: 1\nvariants:\n- {name: \"a\\nb\"}":           "s.yaml:3: a name must be one line",
		"seeds: 1\nvariants:\n- {settings: {}}":              "s.yaml:3:",
		"seeds: 1\nmatrix:\n  a: " + many + "\n  b: " + many: "s.yaml:4: seeds × variants come to more than 10000 runs",
	} {
		_, err := load(t, text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestNothingStartsUnlessEveryRunCan(t *testing.T) {
	vast := "{hidden: [2048, 2048, 2048, 2048, 2048, 2048, 2048, 2048], batch: 8192}"
	for text, want := range map[string]string{
		"settings:\n  recordings.files: [nope.csv]":               `^s.yaml:3: .*nope.csv`,
		"matrix:\n  recordings:\n    files:\n    - []\n    - [x]": `^s.yaml:6: .*open x`,
		"variants:\n- {name: a, settings: {from: nope}}":          `^s.yaml:3: the variant "a" cannot train: open nope`,
		"settings: {from: default}\nmatrix: {features: [v2, v1]}": `^s.yaml:2: .*cannot have features v1`,
		"settings:\n  training: " + vast:                          `^s.yaml:3: .*the limit is 4 GiB`,
	} {
		s, err := load(t, "seeds: 1\n"+text)
		require.NoError(t, err, "to sum up runs needs none of their files")
		_, _, err = s.prepare()
		assert.Regexp(t, want, err)
		assert.NoDirExists(t, s.Dir)
	}
}

func TestFromBringsThePolicysSettings(t *testing.T) {
	from, err := filepath.Abs("../../../testdata/released/policies/paper.json")
	require.NoError(t, err)
	origin, err := agent.LoadPolicy(from)
	require.NoError(t, err)
	s, err := load(t, "seeds: 1\nsettings: {from: '"+from+"', training.batch: 7}\nvariants: [{name: own}, {name: flawed, preset: realistic}]")
	require.NoError(t, err)
	for i, traffic := range []sim.Generator{sim.Paper, sim.Everyday} {
		cfg := s.variants[i].cfg
		assert.Equal(t, traffic, cfg.Traffic)
		assert.Equal(t, origin.Config.Training.Hidden, cfg.Training.Hidden)
		assert.Equal(t, []int{7, 1}, []int{cfg.Training.Batch, cfg.Training.Threads})
	}
}

func TestDirNamesArePortableAndDistinct(t *testing.T) {
	seen := map[string]bool{}
	for _, name := range []string{"a", "A", "a b", "a-b", "a/b", "..", "../a", ".", "日本", "中国", "$(x)", "-a", strings.Repeat("x", 300)} {
		dir := dirName(name)
		assert.Regexp(t, `^[a-z0-9_=][a-z0-9_=,.+-]{0,110}$`, dir)
		assert.False(t, seen[dir], name)
		seen[dir] = true
	}
}

// The real Slurm is in .ci/checks/slurm.sh. This one refuses a second array.
func TestRefusedSubmissionIsWithdrawn(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no shell")
	}
	s, err := load(t, "seeds: 3")
	require.NoError(t, err)
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	for name, script := range map[string]string{
		"scontrol": `echo "MaxArraySize = 1001"; echo "SchedulerParameters = max_array_tasks=2"`,
		"sbatch":   `[ -e first ] && { echo "over the limit" >&2; exit 1; }; echo "$@" >first; echo "41;cluster"`,
		"scancel":  `echo "$@" >cancelled`,
	} {
		require.NoError(t, os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script), 0o777))
	}
	_, err = s.Submit(t.Context(), "s.yaml", Cluster{Jobs: 5})
	assert.EqualError(t, err, "sbatch failed: over the limit")
	for file, want := range map[string]string{"first": " --array=0-1%5 ", "cancelled": "41\n"} {
		got, err := os.ReadFile(file)
		require.NoError(t, err)
		assert.Contains(t, string(got), want)
	}
}

func TestScriptsPassThePathAsText(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no shell")
	}
	dir := filepath.Join(t.TempDir(), "it's \"$HOME\" `id` $(id) \\ *\n#SBATCH --hold")
	second := variant{name: "it's $x", cfg: agent.DefaultConfig()}.task(2)
	require.NoError(t, os.MkdirAll(filepath.Join(dir, second.dir), 0o777))
	require.NoError(t, os.MkdirAll(filepath.Join(dir, slurmDir), 0o777))
	require.NoError(t, os.WriteFile(filepath.Join(dir, slurmDir, "headway"), []byte("#!/bin/sh\nprintf '%s|' \"$@\""), 0o777))
	t.Setenv("SLURM_ARRAY_TASK_ID", "1")
	for script, want := range map[string]string{
		trainScript(dir, []task{{dir: "first"}, second}): "train|--resume|--out=" + filepath.Join(dir, second.dir) + "|--threads=0|",
		mergeScript(dir): "sweep|" + filepath.Join(dir, copyFile) + "|--out=" + dir + "|--merge|",
	} {
		got, err := exec.Command("sh", "-c", script).Output()
		require.NoError(t, err)
		assert.Equal(t, want, string(got))
	}
}

func TestTheUsersDependencyAndOursBothHold(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no shell")
	}
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	require.NoError(t, os.WriteFile(filepath.Join(bin, "sbatch"), []byte("#!/bin/sh\necho \"$@\" >args; echo 42"), 0o777))
	s, err := load(t, "seeds: 1")
	require.NoError(t, err)
	for options, want := range map[string]string{
		"--dependency=afterok:7":           "afterok:7,afterany:41",
		"--dep afterok:7":                  "afterok:7,afterany:41",
		"-d afterok:6 -dafterok:7":         "afterok:7,afterany:41",
		"--dependency=afterok:7?afterok:8": "afterany:41",
	} {
		_, err := s.sbatch(t.Context(), Cluster{Options: strings.Fields(options + " --deadline=1:00")}, "", []string{"41"})
		require.NoError(t, err)
		args, err := os.ReadFile("args")
		require.NoError(t, err)
		assert.Contains(t, string(args), "--open-mode=append --dependency="+want+" --deadline=1:00\n", options)
	}
	_, err = s.Submit(t.Context(), "", Cluster{Options: []string{"--array=1-2"}})
	assert.ErrorContains(t, err, "cannot set the array")
}

func TestAReleasedSweepKeepsItsDefaultsButTakesNoChange(t *testing.T) {
	const released = "../../../testdata/released/"
	text, err := os.ReadFile(released + "sweep.yaml")
	require.NoError(t, err)
	for _, c := range []struct{ old, new, want string }{
		{"seeds: 2", "seeds: 3", ""},
		{"settings:", "settings:\n  features: v1", ""},
		{"settings:", "settings:\n  features: v2", `"features: v1", not "features: v2"`},
		{"settings:", "settings:\n  refine.enabled: true", `"refine.enabled: false", not "refine.enabled: true"`},
		{"steps: 200", "steps: 300", `"training.steps: 200", not "training.steps: 300"`},
		{"hidden: [4], ", "", `"training.hidden: [4]", not "training.hidden: [32, 32]"`},
		{"seeds: 2", "seeds: 2\npreset: paper", `"traffic: default", not "traffic: paper"`},
	} {
		dir, path := t.TempDir(), filepath.Join(t.TempDir(), "s.yaml")
		require.NoError(t, os.CopyFS(dir, os.DirFS(released+"sweep")))
		require.NoError(t, os.RemoveAll(filepath.Join(dir, "runs/guard=polytope/seed-1")))
		require.NoError(t, os.WriteFile(path, []byte(strings.Replace(string(text), c.old, c.new, 1)), 0o666))
		s, err := Load(path, dir)
		if c.want != "" {
			assert.ErrorContains(t, err, "was made with "+c.want)
			continue
		}
		require.NoError(t, err, c.new)
		_, err = s.layOut()
		assert.NoError(t, err, c.new)
	}
}
