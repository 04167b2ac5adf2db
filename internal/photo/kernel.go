package photo

import "math"

// weightBits is the precision of a weight: those of one output sum to 1<<weightBits.
const weightBits = 14

// taps is the run of input samples that one output sample is made of.
type taps struct {
	first   int
	weights []int32
}

// newKernel returns the taps of each output along one axis, where outputs lie
// step inputs apart, and the first begins lead outputs before the edge.
func newKernel(outputs, inputs int, step, lead float64) []taps {
	stretch := max(step, 1)
	reach := 2 * stretch
	kernel := make([]taps, outputs)
	weights := make([]int32, 0, outputs*min(inputs, int(2*reach)+1))
	for i := range kernel {
		centre := min((float64(i)+0.5-lead)*step-0.5, float64(inputs-1))
		first, last := max(int(math.Ceil(centre-reach)), 0), min(int(centre+reach), inputs-1)
		total := 0.0
		for at := first; at <= last; at++ {
			total += catmullRom((float64(at) - centre) / stretch)
		}
		// Rounding the running sum makes the weights add up exactly, so flat colour stays flat.
		start, sum, given := len(weights), 0.0, int32(0)
		for at := first; at <= last; at++ {
			sum += catmullRom((float64(at) - centre) / stretch)
			due := int32(math.Round(sum / total * (1 << weightBits)))
			weights, given = append(weights, due-given), due
		}
		kernel[i] = taps{first, weights[start:]}
	}
	return kernel
}

func catmullRom(x float64) float64 {
	switch x = math.Abs(x); {
	case x < 1:
		return (1.5*x-2.5)*x*x + 1
	case x < 2:
		return ((2.5-0.5*x)*x-4)*x + 2
	}
	return 0
}
