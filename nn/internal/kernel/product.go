package kernel

// A Product is a matrix product with the work around it fused in:
//
//	C = A·B + Bias, then ReLU, then Gate.
//
// C must not overlap A or B.
type Product struct {
	C, A, B    Matrix
	TransposeA bool      // use Aᵀ for A
	Bias       []float32 // if not nil, is added to each row; padded as a row is
	Accumulate bool      // start from C itself, in place of Bias
	ReLU       bool      // replace negative results by 0
	// Gate, if not nil, is laid out like C.Data, and may be C.Data. A result is
	// replaced by 0 where Gate is not positive: the derivative of a ReLU.
	Gate []float32
	// Scratch, if not nil, allows the faster methods that need memory.
	Scratch *Scratch
	// BFloat16 allows one of those to round A and B to 8 significant bits. The sums stay float32.
	BFloat16 bool
}

// Scratch is working memory for one product at a time. It grows to what they need.
type Scratch struct {
	a, b     []float32 // the factors in bfloat16
	patterns []pattern // of the zeros in A
}

// Run computes the product.
func (p *Product) Run() {
	rows, depth, cols := p.C.Rows, p.B.Rows, p.C.Cols
	require(p.TransposeA && p.A.is(depth, rows) || !p.TransposeA && p.A.is(rows, depth))
	require(p.Bias == nil || len(p.Bias) >= Pad(cols))
	require(p.Gate == nil || len(p.Gate) >= rows*p.C.Stride)
	p.run(p.left())
}

// SumRows sets sum, which is padded as a row is, to the sum of m's rows.
func SumRows(sum []float32, m Matrix) {
	p := Product{C: Matrix{1, m.Cols, Pad(m.Cols), sum}, B: m}
	p.run(ones)
}

// An operand is a product's left factor. Kernels read it one value at a time,
// so any steps will do.
type operand struct {
	data               []float32
	rowStep, depthStep int
}

func (p *Product) left() operand {
	if p.TransposeA {
		return operand{p.A.Data, 1, p.A.Stride}
	}
	return operand{p.A.Data, p.A.Stride, 1}
}

var (
	ones  = operand{data: []float32{1}}
	zeros = Alloc(64) // as wide as the widest panel
)

func (p *Product) run(a operand) {
	require(p.B.Rows > 0 && p.B.is(p.B.Rows, p.C.Cols) && p.C.is(p.C.Rows, p.C.Cols))
	switch {
	case p.C.Rows == 0:
	case active == nil:
		p.plain(a)
	case p.Scratch == nil:
		p.vector(a, active.panels, 0)
	case p.BFloat16 && active.bfloat16 != nil && p.suitsBFloat16():
		p.inBFloat16(active.bfloat16)
	case active.sparse != nil && p.suitsSparse() && p.findZeros(active.sparse) <= maxDensity:
		p.vector(a, active.panels, p.sparse(a, active.sparse))
	default:
		p.vector(a, active.panels, 0)
	}
}

func (p *Product) plain(a operand) {
	cols := p.C.Cols
	var sums [64]float32
	for i := range p.C.Rows {
		for from := 0; from < cols; from += len(sums) {
			sum := sums[:min(len(sums), cols-from)]
			clear(sum)
			if p.Accumulate {
				copy(sum, p.C.Data[i*p.C.Stride+from:])
			} else if p.Bias != nil {
				copy(sum, p.Bias[from:])
			}
			for k := range p.B.Rows {
				x := a.data[i*a.rowStep+k*a.depthStep]
				if x == 0 { // as half of a ReLU's outputs are
					continue
				}
				for j, y := range p.B.Data[k*p.B.Stride+from:][:len(sum)] {
					sum[j] += x * y
				}
			}
			for j, x := range sum {
				at := i*p.C.Stride + from + j
				if p.ReLU && x < 0 || p.Gate != nil && !(p.Gate[at] > 0) {
					x = 0
				}
				p.C.Data[at] = x
			}
		}
	}
}

// vector computes the columns from j on.
func (p *Product) vector(a operand, panels []panel, j int) {
	cols := Pad(p.C.Cols)
	for _, panel := range panels {
		if panel.oneRow && p.C.Rows > 1 {
			continue
		}
		for ; j+panel.cols <= cols; j += panel.cols {
			start, startStep := p.start(j)
			gate, relu := p.finish(j)
			panel.run(&p.C.Data[j], &a.data[0], &p.B.Data[j], start, gate,
				p.C.Rows, p.B.Rows, 4*p.C.Stride, 4*a.rowStep, 4*a.depthStep, 4*p.B.Stride, startStep, relu)
		}
	}
}

// start gives a kernel the values from which the sums at column j start.
func (p *Product) start(j int) (start *float32, step int) {
	switch {
	case p.Accumulate:
		return &p.C.Data[j], 4 * p.C.Stride
	case p.Bias != nil:
		return &p.Bias[j], 0
	}
	return &zeros[0], 0
}

// finish tells a kernel what to do with those sums.
func (p *Product) finish(j int) (gate *float32, relu int) {
	if p.Gate != nil {
		gate = &p.Gate[j]
	}
	return gate, flag(p.ReLU)
}

// Dot sets column j of c to a·w + bias, where w is padded as a row of a is. A
// Product of so few columns would leave most of each vector idle.
func Dot(c *Matrix, j int, a *Matrix, w []float32, bias float32) {
	require(a.Cols > 0 && a.is(c.Rows, a.Cols) && c.is(a.Rows, c.Cols) && 0 <= j && j < c.Cols && len(w) >= Pad(a.Cols))
	if active != nil && a.Rows > 0 {
		active.dot(&c.Data[j], &a.Data[0], &w[0], a.Rows, Pad(a.Cols)/Block, 4*c.Stride, 4*a.Stride, bias)
		return
	}
	for i := range a.Rows {
		sum := bias
		for k, x := range a.Row(i) {
			sum += x * w[k]
		}
		c.Row(i)[j] = sum
	}
}
