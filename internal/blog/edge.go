package blog

import "slices"

// Relation is a way in which one user stands to another. The values are part of the stored formats.
type Relation string

// The relations. A request is a subscription to a private account that waits for approval.
const (
	Subscription Relation = "subscription"
	Request      Relation = "request"
	Block        Relation = "block"
	Mute         Relation = "mute"
	// Bell asks for a push of each new post. It counts only beside a subscription.
	Bell Relation = "bell"
)

// Relations lists them all, each before those that it overrules.
var Relations = []Relation{Block, Mute, Subscription, Request, Bell}

// Edge says that From subscribes to, asks, blocks, mutes or has a bell for To.
type Edge struct {
	From     Login
	Relation Relation
	To       Login
}

// Reversed is the same relation the other way round.
func (e Edge) Reversed() Edge { return Edge{From: e.To, Relation: e.Relation, To: e.From} }

// As is the edge between the same two users in another relation.
func (e Edge) As(relation Relation) Edge { return Edge{From: e.From, Relation: relation, To: e.To} }

// List names the users at the other end of one user's edges of one relation.
type List struct {
	Owner    Login
	Relation Relation
	// Incoming means the edges that lead to Owner, such as those of followers.
	Incoming bool
}

// From lists those to whom owner has the relation.
func (r Relation) From(owner Login) List { return List{Owner: owner, Relation: r} }

// To lists those who have the relation to owner.
func (r Relation) To(owner Login) List { return List{Owner: owner, Relation: r, Incoming: true} }

// Edge returns the edge that puts other on the list.
func (l List) Edge(other Login) Edge {
	edge := Edge{From: l.Owner, Relation: l.Relation, To: other}
	if l.Incoming {
		return edge.Reversed()
	}
	return edge
}

// Logins is a set of users, sorted by bytes.
type Logins []Login

// Has reports whether login is in the set.
func (l Logins) Has(login Login) bool {
	_, found := slices.BinarySearch(l, login)
	return found
}

// Bytes is about how much memory the set takes.
func (l Logins) Bytes() int {
	total := 16 * cap(l)
	for _, login := range l {
		total += len(login) + 8
	}
	return total
}

// Relationships are the edges, other than subscriptions, that shape what one user is shown.
type Relationships struct {
	Blocks, BlockedBy, Mutes, Requested Logins
}

// Blocked reports whether the user blocks other, or is blocked by them.
func (t Relationships) Blocked(other Login) bool {
	return t.Blocks.Has(other) || t.BlockedBy.Has(other)
}
