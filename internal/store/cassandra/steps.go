package cassandra

// step takes the schema from the version before it to its own. New tables need
// no mention, since Migrate makes whatever of schema.cql is missing. Each of a
// step's statements can run again.
type step struct {
	version    int
	statements []string
}

var steps = []step{
	{2, []string{
		"ALTER TABLE users ADD IF NOT EXISTS (avatar text, private boolean, reserved_for text, reset_code blob, reset_expires_at bigint, gateway_id blob)",
		"ALTER TABLE subscriptions ADD IF NOT EXISTS written bigint",
		"ALTER TABLE followers ADD IF NOT EXISTS written bigint",
		"ALTER TABLE images ADD IF NOT EXISTS (undone boolean, receipt text, originals text)",
		"ALTER TABLE site ADD IF NOT EXISTS (oldest_to_serve int, derived_version int, secret text)",
	}},
	{3, []string{
		"ALTER TABLE notifications ADD IF NOT EXISTS dismissed boolean",
		"ALTER TABLE uploads ADD IF NOT EXISTS (claim text, picture text)",
		"ALTER TABLE images ADD IF NOT EXISTS (visibility text, sensitive boolean, warning text, edited_at bigint, origin text, written bigint, " +
			"described text, trashed_at bigint, held boolean, uri text, repost_of text)",
		"ALTER TABLE users ADD IF NOT EXISTS (photo_details boolean, moderator boolean, joined_at bigint, trusted boolean, language text, only_chosen boolean)",
		"ALTER TABLE site ADD IF NOT EXISTS (backed_up_at bigint, file_check text)",
		"ALTER TABLE reactions ADD IF NOT EXISTS followers_only boolean",
		// The repair that follows an upgrade lists the tags again, in shards.
		"DELETE FROM tag_months WHERE list = 'all'",
	}},
}
