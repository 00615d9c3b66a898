package td3

// A ring is one environment and a ring buffer of its latest rows. Rows are numbered
// from the start of training.
type ring struct {
	layout
	env         Env
	index, envs int
	nStep       int
	discount    float32
	rows        []float32
	capacity    int       // of rows
	head        int       // the row of the present state
	present     []float32 // that row
	start       int       // the present episode's first row
	history     history
	lengths     []int // the steps in each ended episode of history
}

// A history is all that it takes to rebuild a ring: its actions since the start
// of the oldest episode that still has a row in the ring.
type history struct {
	Episode, Row int // that episode's place among the ring's, and its first row
	Actions      []float32
}

func newRing(env Env, shape layout, c Config, index int, rows []float32) *ring {
	r := &ring{
		layout: shape, env: env, index: index, envs: c.Envs,
		nStep: c.NStep, discount: float32(c.Discount),
		rows: rows, capacity: len(rows) / shape.width,
	}
	r.rebuild(history{})
	return r
}

func (r *ring) offset(row int) int    { return row % r.capacity * r.width }
func (r *ring) row(row int) []float32 { return r.rows[r.offset(row):][:r.width] }

// The parts of the present row. The action is for the caller to set before step.
func (r *ring) obs() []float32        { return r.present[:r.actionAt:r.actionAt] }
func (r *ring) action() []float32     { return r.present[r.actionAt:r.constraintAt:r.constraintAt] }
func (r *ring) constraint() []float32 { return r.present[r.constraintAt:r.rewardAt:r.rewardAt] }

// open makes a blank row the present one.
func (r *ring) open(row int) {
	r.head, r.present = row, r.row(row)
	clear(r.present)
	r.present[r.discountAt] = 1
}

func (r *ring) startEpisode(row int) {
	r.open(row)
	r.start = row
	episode := r.history.Episode + len(r.lengths)
	r.env.Reset(uint64(episode*r.envs+r.index), r.obs(), r.constraint())
}

// step takes the present row's action, and starts a new episode if that ends one.
func (r *ring) step() (reward float32, end End) {
	before, action := r.present, r.action()
	r.history.Actions = append(r.history.Actions, action...)
	r.open(r.head + 1)
	reward, end = r.env.Step(action, r.obs(), r.constraint())

	discount := r.discount
	if end == Terminal {
		// The networks still see this state, and zero times NaN is not zero.
		copy(r.present[:r.rewardAt], before)
		discount = 0
	}
	for i := max(r.start, r.head-r.nStep); i < r.head; i++ {
		row := r.row(i)
		row[r.rewardAt] += row[r.discountAt] * reward
		row[r.discountAt] *= discount
		row[r.stepsAt]++
	}
	if end != Running {
		r.lengths = append(r.lengths, r.head-r.start)
		r.forget()
		r.startEpisode(r.head + 1)
	}
	return reward, end
}

// forget drops from the history the episodes that have left the ring.
func (r *ring) forget() {
	h := &r.history
	for len(r.lengths) > 0 && h.Row+r.lengths[0] <= r.head-r.capacity {
		steps := r.lengths[0]
		*h = history{h.Episode + 1, h.Row + steps + 1, h.Actions[steps*len(r.action()):]}
		r.lengths = r.lengths[1:]
	}
}

// rebuild replays a history, which leaves the ring and the environment as they
// were when it was taken.
func (r *ring) rebuild(h history) {
	r.history, r.lengths = history{Episode: h.Episode, Row: h.Row}, nil
	r.startEpisode(h.Row)
	for rest := h.Actions; len(rest) > 0; {
		rest = rest[copy(r.action(), rest):]
		r.step()
	}
}
