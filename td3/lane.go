package td3

// A lane is one environment and the ring of its latest rows. Rows are numbered
// from the start of training.
type lane struct {
	layout
	env         Env
	index, envs int
	nStep       int
	discount    float32
	ring        []float32
	capacity    int       // rows in ring
	head        int       // the row of the present state
	present     []float32 // that row
	start       int       // the present episode's first row
	history     history
	lengths     []int // the steps in each ended episode of history
}

// A history is all that it takes to rebuild a lane: its actions since the start
// of the oldest episode that still has a row in the ring.
type history struct {
	Episode, Row int // that episode's place among the lane's, and its first row
	Actions      []float32
}

func newLane(env Env, rows layout, c Config, index int, ring []float32) *lane {
	l := &lane{
		layout: rows, env: env, index: index, envs: c.Envs,
		nStep: c.NStep, discount: float32(c.Discount),
		ring: ring, capacity: len(ring) / rows.width,
	}
	l.rebuild(history{})
	return l
}

func (l *lane) offset(row int) int    { return row % l.capacity * l.width }
func (l *lane) row(row int) []float32 { return l.ring[l.offset(row):][:l.width] }

// The parts of the present row. The action is for the caller to set before step.
func (l *lane) obs() []float32        { return l.present[:l.actionAt:l.actionAt] }
func (l *lane) action() []float32     { return l.present[l.actionAt:l.constraintAt:l.constraintAt] }
func (l *lane) constraint() []float32 { return l.present[l.constraintAt:l.rewardAt:l.rewardAt] }

// open makes a blank row the present one.
func (l *lane) open(row int) {
	l.head, l.present = row, l.row(row)
	clear(l.present)
	l.present[l.discountAt] = 1
}

func (l *lane) startEpisode(row int) {
	l.open(row)
	l.start = row
	episode := l.history.Episode + len(l.lengths)
	l.env.Reset(uint64(episode*l.envs+l.index), l.obs(), l.constraint())
}

// step takes the present row's action, and starts a new episode if that ends one.
func (l *lane) step() (reward float32, end End) {
	before, action := l.present, l.action()
	l.history.Actions = append(l.history.Actions, action...)
	l.open(l.head + 1)
	reward, end = l.env.Step(action, l.obs(), l.constraint())

	discount := l.discount
	if end == Terminal {
		// The networks still see this state, and zero times NaN is not zero.
		copy(l.present[:l.rewardAt], before)
		discount = 0
	}
	for i := max(l.start, l.head-l.nStep); i < l.head; i++ {
		row := l.row(i)
		row[l.rewardAt] += row[l.discountAt] * reward
		row[l.discountAt] *= discount
		row[l.stepsAt]++
	}
	if end != Running {
		l.lengths = append(l.lengths, l.head-l.start)
		l.forget()
		l.startEpisode(l.head + 1)
	}
	return reward, end
}

// forget drops from the history the episodes that have left the ring.
func (l *lane) forget() {
	h := &l.history
	for len(l.lengths) > 0 && h.Row+l.lengths[0] <= l.head-l.capacity {
		steps := l.lengths[0]
		*h = history{h.Episode + 1, h.Row + steps + 1, h.Actions[steps*len(l.action()):]}
		l.lengths = l.lengths[1:]
	}
}

// rebuild replays a history, which leaves the ring and the environment as they
// were when it was taken.
func (l *lane) rebuild(h history) {
	l.history, l.lengths = history{Episode: h.Episode, Row: h.Row}, nil
	l.startEpisode(h.Row)
	for rest := h.Actions; len(rest) > 0; {
		rest = rest[copy(l.action(), rest):]
		l.step()
	}
}
