package demo

import (
	"math"
	"math/rand/v2"
)

var (
	ridges = scene{"mountain ridges under a low sun", 1200, 800, composeRidges}
	sea    = scene{"the sun over a calm sea", 1200, 800, composeSea}
	tiles  = scene{"square tiles with quarter circles", 1200, 800, composeTiles}
	planet = scene{"a striped planet with a ring", 900, 900, composePlanet}
)

// inside is how much of a pixel a shape covers, given how deep within its edge the pixel lies.
func inside(depth float64) float64 { return clamp(0.5 + depth*700) }

func distance(dx, dy float64) float64 { return math.Sqrt(dx*dx + dy*dy) }

// skyWithSun is a sky that reaches its horizon colour at that height.
func skyWithSun(p palette, horizon, sunX, sunY, radius float64) func(x, y float64) colour {
	return func(x, y float64) colour {
		fromSun := distance(x-sunX, y-sunY)
		glow := 0.6 / (1 + 45*fromSun*fromSun)
		return p.sky.toward(p.horizon, y/horizon).toward(p.light, glow).toward(p.light, inside(radius-fromSun))
	}
}

// skyline returns a jagged line around zero: ever smaller zigzags, added up.
func skyline(random *rand.Rand) func(x float64) float64 {
	var phases [7]float64
	for i := range phases {
		phases[i] = 2 * math.Pi * random.Float64()
	}
	return func(x float64) (height float64) {
		size, frequency := 1.0, 3.3
		for _, phase := range phases {
			height += size * math.Asin(0.97*math.Sin(frequency*x+phase))
			size, frequency = size*0.47, frequency*1.93
		}
		return height
	}
}

func composeRidges(p palette, random *rand.Rand) painter {
	const count = 6
	sky := skyWithSun(p, 0.5, 0.45+0.6*random.Float64(), 0.27, 0.07)
	var lines [count]func(float64) float64
	for i := range lines {
		lines[i] = skyline(random)
	}
	return func(x float64) func(float64) colour {
		var crests [count]float64
		for i, line := range lines {
			crests[i] = 0.42 + 0.092*float64(i) + 0.042*line(x)
		}
		return func(y float64) colour {
			c := sky(x, y)
			for i, crest := range crests {
				if cover := inside(y - crest); cover > 0 {
					nearness := float64(i) / (count - 1)
					haze := (1 - nearness) * (0.5*(1-nearness) + 1.6*(y-0.36-0.092*float64(i)))
					c = c.toward(p.far.toward(p.near, nearness).toward(p.horizon, 0.7*haze), cover)
				}
			}
			return c
		}
	}
}

func composeSea(p palette, random *rand.Rand) painter {
	const horizon = 0.58
	sunX, coast := 0.6+0.3*random.Float64(), skyline(random)
	sky := skyWithSun(p, horizon, sunX, 0.36+0.12*random.Float64(), 0.085)
	return func(x float64) func(float64) colour {
		headland := (0.42-x)*0.36 + 0.018*coast(2*x)
		above := func(x, y float64) colour {
			return sky(x, y).toward(p.far.toward(p.near, 0.6), inside(y-horizon+headland))
		}
		return func(y float64) colour {
			if y < horizon {
				return above(x, y)
			}
			depth := y - horizon
			phase := 26 / (depth + 0.16)
			ripple := math.Sin(2*phase+2*math.Sin(9*x+0.7*phase)) * math.Sin(0.83*phase+3*x)
			mirrored := above(x+ripple*(0.012+0.22*depth), horizon-depth*(1+0.12*ripple))
			return mirrored.toward(p.far.toward(p.near, 2.2*depth), 0.22+1.1*depth+0.07*ripple)
		}
	}
}

func composeTiles(p palette, random *rand.Rand) painter {
	const across, down = 6, 4
	type tile struct {
		ground, figure   colour
		centreX, centreY float64
	}
	inks := []colour{p.sky, p.horizon, p.light, p.far, p.near}
	var floor [across][down]tile
	for i := range across * down {
		order := random.Perm(len(inks))
		floor[i/down][i%down] = tile{inks[order[0]], inks[order[1]], float64(random.IntN(2)), float64(random.IntN(2))}
	}
	return func(x float64) func(float64) colour {
		column, u := math.Modf(x * down)
		return func(y float64) colour {
			row, v := math.Modf(y * down)
			t := floor[int(column)][int(row)]
			return t.ground.toward(t.figure, inside((1-distance(u-t.centreX, v-t.centreY))/down))
		}
	}
}

func composePlanet(p palette, random *rand.Rand) painter {
	const radius = 0.23
	sin, cos := math.Sincos(0.9*random.Float64() - 0.55)
	stripes, space := skyline(random), p.near.toward(colour{}, 0.45)
	return func(x float64) func(float64) colour {
		return func(y float64) colour {
			// u runs along the ring, and v across it.
			u, v := (x-0.5)*cos+(y-0.5)*sin, (y-0.5)*cos-(x-0.5)*sin
			fromCentre := distance(u, v)
			c := space.toward(p.far, 0.5/(1+28*fromCentre*fromCentre))
			if random.IntN(1500) == 0 {
				c = c.toward(p.light, random.Float64())
			}
			globe := inside(radius - fromCentre)
			if globe > 0 {
				surface := p.sky.toward(p.horizon, 0.55+0.3*stripes(9*(v+0.7*u*u)))
				c = c.toward(surface.toward(space, 3*distance(u+0.09, v+0.09)-0.3), globe)
			}
			along := distance(u, v*3.8)
			ring := inside((0.065-math.Abs(along-0.37))/3) * (0.62 + 0.18*math.Sin(170*along))
			if v < 0 {
				ring *= 1 - globe
			}
			return c.toward(p.horizon, ring)
		}
	}
}
