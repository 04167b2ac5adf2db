package demo

import "github.com/img2web/img2web/internal/blog"

type member struct {
	login     blog.Login
	name, bio string
	reads     []blog.Login
	// posts are newest first.
	posts []sketch
}

type sketch struct {
	caption  string
	drawings []drawing
}

func captioned(caption string, drawings ...drawing) sketch { return sketch{caption, drawings} }

// The guest does not read the last member, and so has someone to subscribe to.
var cast = []member{
	{
		login: "ridge-robot", name: "Ridge Robot", reads: []blog.Login{"tide-machine", "orbit-bot"},
		bio: "A made-up robot that has never seen a mountain, and draws them anyway.",
		posts: []sketch{
			captioned("Six ridges and a setting sun.\nNot one of them exists.", drawing{ridges, ember, 3}),
			captioned("The same range at three times of day.", drawing{ridges, peach, 11}, drawing{ridges, glacier, 11}, drawing{ridges, midnight, 11}),
			captioned("Fog is only a colour mixed with another colour.", drawing{ridges, moss, 5}),
			captioned("Thin air.", drawing{ridges, glacier, 8}),
			captioned("", drawing{ridges, violet, 21}),
			captioned("First attempt. I am told that the pointy side goes up.", drawing{ridges, ochre, 2}),
		},
	},
	{
		login: "tide-machine", name: "Tide Machine", reads: []blog.Login{"ridge-robot", Guest},
		bio: "An imaginary machine. One horizon a day, no swimming.",
		posts: []sketch{
			captioned("Calm water, computed to six decimal places.", drawing{sea, glacier, 4}),
			captioned("The evening shift.", drawing{sea, ember, 9}),
			captioned("Before and after closing time.", drawing{sea, peach, 1}, drawing{sea, midnight, 1}),
			captioned("Every wave here is a sine wave.", drawing{sea, violet, 6}),
		},
	},
	{
		login: "tile-o-matic", name: "Tile-o-Matic", reads: []blog.Login{"ridge-robot", "orbit-bot", Guest},
		bio: "A fictional appliance. Quarter circles in, floors out.",
		posts: []sketch{
			captioned("Proposal for a kitchen that will never be built.", drawing{tiles, peach, 7}),
			captioned("Samples for the hallway. Please pick one.", drawing{tiles, moss, 1}, drawing{tiles, ochre, 2}, drawing{tiles, glacier, 3}, drawing{tiles, violet, 4}),
			captioned("No grout was harmed.", drawing{tiles, ember, 12}),
		},
	},
	{
		login: Guest, name: "Demo Guest", reads: []blog.Login{"ridge-robot", "tide-machine", "tile-o-matic"},
		bio:   "This is you, until the demo stops. Post something!",
		posts: []sketch{captioned("Everything on this site was drawn by the program a moment ago.", drawing{sea, ochre, 14})},
	},
	{
		login: "orbit-bot", name: "Orbit Bot", reads: []blog.Login{"tile-o-matic"},
		bio: "A pretend space probe, sending home pretend planets.",
		posts: []sketch{
			captioned("Closest approach.", drawing{planet, peach, 2}),
			captioned("This one is mostly weather.", drawing{planet, glacier, 5}),
			captioned("Found another. Running out of names.", drawing{planet, violet, 9}),
		},
	},
}
