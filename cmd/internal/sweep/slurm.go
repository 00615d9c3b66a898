package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/headway/headway/internal/atomicfile"
)

// slurmDir, within the sweep's, holds the program that the jobs run and Slurm's logs.
const slurmDir = "slurm"

// Cluster says how to submit. An empty field leaves the choice to Slurm.
type Cluster struct {
	Partition, Account string
	Time               string   // for each task, as sbatch takes it
	Jobs               int      // the most tasks to run at once
	Options            []string // more arguments for sbatch
}

// A Submission names the jobs of a sweep.
type Submission struct {
	Dir    string   `json:"dir"`
	Tasks  int      `json:"tasks"`
	Arrays []string `json:"array_jobs"`
	Merge  string   `json:"merge_job"`
}

// Submit queues the unfinished tasks as job arrays, and a job that sums them up
// when all have ended, however they did. The jobs run a copy of the headway
// program, so that a requeued task meets the same one. They start in the present
// directory, to which paths in the settings are relative.
func (s *Sweep) Submit(ctx context.Context, program string, c Cluster) (*Submission, error) {
	if _, array := cutOption(c.Options, "-a", "--array"); array != "" {
		return nil, errors.New("--sbatch cannot set the array, which is the sweep's runs; --jobs limits how many run at once")
	}
	size, err := arraySize(ctx)
	if err != nil {
		return nil, err
	}
	pending, claim, err := s.prepare()
	if err != nil {
		return nil, err
	}
	defer claim.Close()
	dir, err := filepath.Abs(s.Dir)
	if err = cmp.Or(err, install(program, filepath.Join(s.Dir, slurmDir, "headway"))); err != nil {
		return nil, err
	}

	sub := &Submission{Dir: s.Dir, Tasks: len(pending), Arrays: []string{}}
	for tasks := range slices.Chunk(pending, size) {
		array, after := fmt.Sprintf("--array=0-%d", len(tasks)-1), []string(nil)
		if c.Jobs > 0 { // Slurm limits each array by itself, so they take turns
			array, after = fmt.Sprintf("%s%%%d", array, c.Jobs), sub.Arrays[max(0, len(sub.Arrays)-1):]
		}
		id, err := s.sbatch(ctx, c, trainScript(dir, tasks), after, array,
			fmt.Sprintf("--cpus-per-task=%d", threads(tasks)), logOption(dir, "%A_%a.log"))
		if err != nil {
			return nil, sub.withdraw(err)
		}
		sub.Arrays = append(sub.Arrays, id)
	}
	if sub.Merge, err = s.sbatch(ctx, c, mergeScript(dir), sub.Arrays, logOption(dir, "merge.log")); err != nil {
		return nil, sub.withdraw(err)
	}
	return sub, nil
}

// logOption names a log by a pattern. Slurm reads the directory as a pattern too, and
// has no way to spell a backslash in it.
func logOption(dir, pattern string) string {
	if strings.Contains(dir, `\`) {
		return "--output=" + os.DevNull
	}
	return "--output=" + filepath.Join(strings.ReplaceAll(dir, "%", "%%"), slurmDir, pattern)
}

// withdraw cancels what has been queued, so that half a sweep does not run unannounced.
func (sub *Submission) withdraw(cause error) error {
	if len(sub.Arrays) == 0 {
		return cause
	}
	_, err := output(exec.Command("scancel", sub.Arrays...))
	return errors.Join(cause, err)
}

// script returns a batch script in which $sweep is the directory and $headway the
// program. That directory is the only text of the user's in it, since the path of a
// task within it has only portable characters.
func script(dir, body string) string {
	return fmt.Sprintf("#!/bin/sh\nsweep=%s\nheadway=$sweep/%s/headway\n%s\n", shellquote.Join(dir), slurmDir, body)
}

func trainScript(dir string, tasks []task) string {
	var body strings.Builder
	body.WriteString("case $SLURM_ARRAY_TASK_ID in\n")
	for i, t := range tasks {
		fmt.Fprintf(&body, "%d) run=$sweep/%s threads=%d ;;\n", i, filepath.ToSlash(t.dir), t.cfg.Training.Threads)
	}
	fmt.Fprintf(&body, "esac\n"+`exec "$headway" train --resume --out="$run" --threads=$threads 2>>"$run/%s"`, logFile)
	return script(dir, body.String())
}

func mergeScript(dir string) string {
	return script(dir, `exec "$headway" sweep "$sweep/`+copyFile+`" --out="$sweep" --merge`)
}

// sbatch submits a script that starts after other jobs, and returns its job's ID.
func (s *Sweep) sbatch(ctx context.Context, c Cluster, script string, after []string, options ...string) (string, error) {
	args := []string{"--parsable", "--job-name=" + s.Name, "--requeue", "--open-mode=append"}
	theirs, dependency := cutOption(c.Options, "-d", "--dependency")
	if len(after) > 0 {
		// Slurm cannot mix "?" with ",". The user's condition then holds through the earlier jobs.
		ours := "afterany:" + strings.Join(after, ":")
		if dependency == "" || strings.Contains(dependency, "?") {
			dependency = ours
		} else {
			dependency += "," + ours
		}
	}
	for _, o := range [][2]string{
		{"--partition=", c.Partition}, {"--account=", c.Account}, {"--time=", c.Time}, {"--dependency=", dependency},
	} {
		if o[1] != "" {
			args = append(args, o[0]+o[1])
		}
	}
	cmd := exec.CommandContext(ctx, "sbatch", slices.Concat(args, options, theirs)...)
	cmd.Stdin = strings.NewReader(script)
	out, err := output(cmd)
	if err != nil {
		return "", err
	}
	id := jobID.FindStringSubmatch(out)
	if id == nil {
		return "", fmt.Errorf("sbatch answered %q, not the ID of a job", out)
	}
	return id[1], nil
}

// cutOption takes one of sbatch's options out of its arguments, and returns the
// last value. A long name may be cut short, and a value may be the next argument.
func cutOption(args []string, short, long string) (others []string, value string) {
	const shortest = len("--dep") // any less is ambiguous
	for i := 0; i < len(args); i++ {
		name, text, attached := strings.Cut(args[i], "=")
		if rest, ok := strings.CutPrefix(args[i], short); ok {
			text, attached = rest, rest != ""
		} else if len(name) < shortest || !strings.HasPrefix(long, name) {
			others = append(others, args[i])
			continue
		}
		if value = text; !attached && i+1 < len(args) {
			i++
			value = args[i]
		}
	}
	return others, value
}

var (
	jobID = regexp.MustCompile(`(?m)^(\d+)(;.*)?$`) // the cluster's name may follow
	// The first bounds an array's indices, and the second, if set, its tasks.
	arrayLimit = regexp.MustCompile(`(?i)\b(?:MaxArraySize|max_array_tasks) *= *(\d+)`)
)

// arraySize returns the most tasks that the cluster takes in one array.
func arraySize(ctx context.Context) (int, error) {
	config, err := output(exec.CommandContext(ctx, "scontrol", "show", "config"))
	if err != nil {
		return 0, fmt.Errorf("--slurm needs a Slurm cluster: %w", err)
	}
	size := maxTasks
	for _, match := range arrayLimit.FindAllStringSubmatch(config, -1) {
		if limit, err := strconv.Atoi(match[1]); err == nil {
			size = min(size, limit)
		}
	}
	if size == 0 {
		return 0, errors.New("this cluster has job arrays turned off (MaxArraySize is 0)")
	}
	return size, nil
}

// output returns what a command prints, or an error with what it complained of.
func output(cmd *exec.Cmd) (string, error) {
	out, err := cmd.Output()
	if e, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s failed: %s", cmd.Args[0], strings.TrimSpace(string(e.Stderr)))
	}
	return string(out), err
}

func install(program, path string) error {
	binary, err := os.ReadFile(program)
	if err != nil {
		return err
	}
	if err := atomicfile.WriteBytes(path, binary); err != nil {
		return err
	}
	return os.Chmod(path, 0o755)
}
