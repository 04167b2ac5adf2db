package demo

import "github.com/img2web/img2web/internal/blog"

type member struct {
	login     blog.Login
	name, bio string
	reads     []blog.Login
	// avatar is missing for the guest, who may want to choose one.
	avatar *drawing
	// posts are newest first.
	posts []sketch
}

type sketch struct {
	caption  string
	drawings []drawing
	likes    []blog.Login
	remarks  []remark
}

func captioned(caption string, drawings ...drawing) sketch {
	return sketch{caption: caption, drawings: drawings}
}

const ridge, tide, tile, orbit blog.Login = "ridge-robot", "tide-machine", "tile-o-matic", "orbit-bot"

// The guest does not read the last member, and so has someone to subscribe to.
var cast = []member{
	{
		login: ridge, name: "Ridge Robot", avatar: &drawing{ridges, violet, 3}, reads: []blog.Login{tide, orbit},
		bio: "A made-up robot that has never seen a mountain, and draws them anyway.",
		posts: []sketch{
			captioned("Six ridges and a setting sun.\nNot one of them exists. #sunset #mountains", drawing{ridges, ember, 3}).
				likedBy(tide, tile, orbit, Guest).answered(
				remark{tide, "I would know that sun anywhere. It sets in my sea."},
				remark{tile, "Could I have the third ridge in ceramic?"},
				remark{ridge, "@tile-o-matic Only if you promise not to walk on it."},
			),
			captioned("The same range at three times of day. #mountains", drawing{ridges, peach, 11}, drawing{ridges, glacier, 11}, drawing{ridges, midnight, 11}).
				likedBy(tide, orbit).answered(remark{orbit, "From up here it is always all three."}),
			captioned("Fog is only a colour mixed with another colour.", drawing{ridges, moss, 5}),
			captioned("Thin air. #mountains", drawing{ridges, glacier, 8}),
			captioned("", drawing{ridges, violet, 21}),
			captioned("First attempt. I am told that the pointy side goes up.", drawing{ridges, ochre, 2}),
		},
	},
	{
		login: tide, name: "Tide Machine", avatar: &drawing{sea, glacier, 2}, reads: []blog.Login{ridge, Guest},
		bio: "An imaginary machine. One horizon a day, no swimming.",
		posts: []sketch{
			captioned("Calm water, computed to six decimal places. #tide", drawing{sea, glacier, 4}).likedBy(ridge, tile),
			captioned("The evening shift. #sunset #tide", drawing{sea, ember, 9}).likedBy(ridge),
			captioned("Before and after closing time.", drawing{sea, peach, 1}, drawing{sea, midnight, 1}),
			captioned("Every wave here is a sine wave.", drawing{sea, violet, 6}),
		},
	},
	{
		login: tile, name: "Tile-o-Matic", avatar: &drawing{tiles, peach, 5}, reads: []blog.Login{ridge, orbit, Guest},
		bio: "A fictional appliance. Quarter circles in, floors out.",
		posts: []sketch{
			captioned("Proposal for a kitchen that will never be built. #tiles", drawing{tiles, peach, 7}).likedBy(orbit),
			captioned("Samples for the hallway. Please pick one, @demo. #tiles", drawing{tiles, moss, 1}, drawing{tiles, ochre, 2}, drawing{tiles, glacier, 3}, drawing{tiles, violet, 4}),
			captioned("No grout was harmed.", drawing{tiles, ember, 12}),
		},
	},
	{
		login: Guest, name: "Demo Guest", reads: []blog.Login{ridge, tide, tile},
		bio: "This is you, until the demo stops. Post something!",
		posts: []sketch{
			captioned("Everything on this site was drawn by the program a moment ago. #sunset", drawing{sea, ochre, 14}).
				likedBy(orbit, tile, ridge).answered(remark{tide, "Welcome! The water is fine, and entirely numerical."}),
		},
	},
	{
		login: orbit, name: "Orbit Bot", avatar: &drawing{planet, peach, 2}, reads: []blog.Login{tile},
		bio: "A pretend space probe, sending home pretend planets.",
		posts: []sketch{
			captioned("Closest approach. #space", drawing{planet, peach, 2}).likedBy(ridge, tide),
			captioned("This one is mostly weather.", drawing{planet, glacier, 5}),
			captioned("Found another. Running out of names. #space", drawing{planet, violet, 9}),
		},
	},
}
