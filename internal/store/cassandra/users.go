package cassandra

import (
	"context"

	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

// userTable has the statements for one of the two tables of users.
type userTable struct {
	*table.Table
	insert, update, get, first, after statement
}

func newUserTable(name string, columns ...string) *userTable {
	users := table.New(table.Metadata{Name: name, Columns: columns, PartKey: []string{"login"}})
	return &userTable{
		Table:  users,
		insert: cql(users.InsertBuilder().Unique().ToCql()),
		update: cql(users.UpdateBuilder(columns[1:]...).If(qb.EqNamed("revision", "old_revision")).ToCql()),
		get:    cql(users.Get(columns...)),
		first:  cql(qb.Select(name).Columns(columns...).LimitNamed("limit").ToCql()),
		after:  cql(qb.Select(name).Columns(columns...).Where(qb.Token("login").Gt()).LimitNamed("limit").ToCql()),
	}
}

var (
	ownUsers = newUserTable("users",
		"login", "display_name", "bio", "avatar", "admin", "private", "photo_details", "standing", "reserved_for", "password_hash",
		"token_generation", "spared_token", "reset_code", "reset_expires_at", "gateway_id", "revision", "moderator", "joined_at", "trusted",
		"language", "only_chosen")
	remoteUsers = newUserTable("remote_users", "login", "display_name", "bio", "avatar", "joined_at", "standing", "reserved_for", "revision")
)

func tableOf(login blog.Login) *userTable {
	if login.IsRemote() {
		return remoteUsers
	}
	return ownUsers
}

type userRow struct {
	Login           blog.Login
	DisplayName     string
	Bio             string
	Avatar          string
	Admin           bool
	Moderator       bool
	JoinedAt        int64
	Trusted         bool
	Language        string
	OnlyChosen      bool
	Private         bool
	PhotoDetails    *bool
	Standing        blog.Standing
	ReservedFor     blog.Login
	PasswordHash    string
	TokenGeneration int64
	SparedToken     []byte
	ResetCode       []byte
	ResetExpiresAt  int64
	GatewayID       []byte `db:"gateway_id"`
	Revision        int64
}

func rowOfUser(u blog.User) userRow {
	return userRow{
		Login: u.Login, DisplayName: u.DisplayName, Bio: u.Bio, Avatar: u.Avatar, Private: u.Private, PhotoDetails: u.PhotoDetails,
		Admin: u.IsAdmin(), Moderator: u.Role == blog.Moderator, JoinedAt: store.Seconds(u.JoinedAt), Trusted: u.Trusted,
		Language: u.Language, OnlyChosen: u.OnlyChosen,
		Standing: u.Standing, ReservedFor: u.ReservedFor, PasswordHash: u.PasswordHash,
		TokenGeneration: u.TokenGeneration, SparedToken: u.SparedToken[:],
		ResetCode: u.ResetCode[:], ResetExpiresAt: store.Seconds(u.ResetExpiresAt), GatewayID: u.GatewayID[:], Revision: u.Revision,
	}
}

func (r userRow) user() blog.User {
	return blog.User{
		Login: r.Login, DisplayName: r.DisplayName, Bio: r.Bio, Avatar: r.Avatar, Private: r.Private, PhotoDetails: r.PhotoDetails,
		Role: blog.RoleOf(r.Admin, r.Moderator), JoinedAt: store.Time(r.JoinedAt), Trusted: r.Trusted,
		Language: r.Language, OnlyChosen: r.OnlyChosen,
		Standing: r.Standing, ReservedFor: r.ReservedFor, PasswordHash: r.PasswordHash,
		TokenGeneration: r.TokenGeneration, SparedToken: hashOf(r.SparedToken),
		ResetCode: hashOf(r.ResetCode), ResetExpiresAt: store.Time(r.ResetExpiresAt), GatewayID: hashOf(r.GatewayID), Revision: r.Revision,
	}
}

// CreateUser implements store.Users.
func (s *Store) CreateUser(ctx context.Context, user blog.User) (bool, error) {
	return s.writeRevision(ctx, tableOf(user.Login).insert.withRow(rowOfUser(user), nil), user.Revision)
}

// ReplaceUser implements store.Users.
func (s *Store) ReplaceUser(ctx context.Context, user blog.User, oldRevision int64) (bool, error) {
	return s.writeRevision(ctx, tableOf(user.Login).update.withRow(rowOfUser(user), qb.M{"old_revision": oldRevision}), user.Revision)
}

// User implements store.Users.
func (s *Store) User(ctx context.Context, login blog.Login) (blog.User, error) {
	row, _, err := get[userRow](ctx, s, tableOf(login).get.with(qb.M{"login": login}))
	return row.user(), err
}

// Users implements store.Users.
func (s *Store) Users(ctx context.Context, after blog.Login, limit int) ([]blog.User, error) {
	return s.usersIn(ctx, ownUsers, after, limit)
}

// RemoteUsers implements store.Users.
func (s *Store) RemoteUsers(ctx context.Context, after blog.Login, limit int) ([]blog.User, error) {
	return s.usersIn(ctx, remoteUsers, after, limit)
}

func (s *Store) usersIn(ctx context.Context, users *userTable, after blog.Login, limit int) ([]blog.User, error) {
	page := users.after
	if after == "" {
		page = users.first
	}
	return listAs(ctx, s, page.with(qb.M{"login": after, "limit": limit}), userRow.user)
}
