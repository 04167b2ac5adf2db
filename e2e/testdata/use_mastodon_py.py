"""Uses a site through Mastodon.py. Arguments: the site's address and a picture.

To have someone sign in, it prints "consent LOGIN ADDRESS" and reads the code.
"""

import sys
from collections.abc import Callable
from datetime import datetime, timedelta, timezone
from urllib.request import urlopen

from mastodon import Mastodon, MastodonAPIError
from mastodon.return_types import Status

site, picture = sys.argv[1:]
client_id, client_secret = Mastodon.create_app("Mastodon.py", api_base_url=site)


def sign_in(login: str) -> Mastodon:
    api = Mastodon(client_id, client_secret, api_base_url=site, version_check_mode="created")
    print("consent", login, api.auth_request_url(allow_http=True), flush=True)
    api.log_in(code=input(), allow_http=True)
    assert api.me().acct == login
    return api


def post(api: Mastodon, text: str) -> Status:
    return api.status_post(text, media_ids=[api.media_post(picture, description="noise")])


def refusal(call: Callable[[], object]) -> str:
    try:
        call()
    except MastodonAPIError as error:
        return f"{error.args[1]} {error.args[3]}"
    raise AssertionError("it was not refused")


def ids(statuses: list[Status]) -> list[str]:
    return [str(status.id) for status in statuses]


ada, bob = sign_in("ada"), sign_in("bob")
assert ada.instance().version.startswith("4.2.0") and ada.instance_nodeinfo().software.name == "img2web"
ada_id, bob_id = bob.account_lookup("ada").id, ada.account_search("@bob")[0].id
assert bob.account_follow(ada_id).following

# Posting, and paging down and up again.
posts = [post(ada, f"Number {n} #count") for n in range(7)]
newest_first = ids(posts[::-1])
assert ids(bob.fetch_remaining(bob.timeline_home(limit=3))) == newest_first
page, upwards = bob.timeline_hashtag("count", max_id=posts[1].id), []
while page:
    page, upwards = bob.fetch_previous(page), ids(page) + upwards
assert upwards == newest_first
assert ids(bob.timeline_home(since_id=datetime.now(timezone.utc) - timedelta(hours=1))) == newest_first
assert "attach one" in refusal(lambda: ada.status_post("Only words"))
assert bob.status_reblog(posts[0]).reblog.id == posts[0].id
assert not bob.status_unreblog(posts[0]).reblogged
assert "no polls" in refusal(lambda: ada.status_post("Which?", poll=ada.make_poll(["a", "b"], 300)))

# Editing, reacting and deleting.
first, attachment = posts[0], posts[0].media_attachments[0]
described = [ada.generate_media_edit_attributes(attachment, description="static")]
edited = ada.status_update(first, "Edited", media_attributes=described)
assert (edited.content, edited.media_attachments[0].description) == ("<p>Edited</p>", "static")
assert bob.status_favourite(first).favourited
reply = bob.status_reply(first, "Nice")
assert ids(ada.status_context(first).descendants) == ids([reply])
assert [n.type for n in ada.notifications()] == ["mention", "favourite", "reblog", "follow"]
assert str(bob.markers_set("home", first.id).home.last_read_id) == str(first.id)
assert ada.status_delete(posts[6]).text == "Number 6 #count"

# A locked account, whose pictures still load without a token.
me = bob.account_update_credentials(locked=True, display_name="Bob B.", avatar=picture)
secret = post(bob, "Secret")
assert me.locked and urlopen(me.avatar).status == 200 and secret.visibility == "private"
assert ada.account_follow(bob_id).requested and not ada.account_statuses(bob_id)
assert refusal(lambda: ada.status(secret)).startswith("404")
assert bob.follow_request_authorize(bob.follow_requests()[0]).followed_by
assert urlopen(ada.status(secret).media_attachments[0].preview_url).status == 200

# A block, a report, and signing out.
assert ada.account_block(bob_id).blocking and not bob.account_relationships(ada_id)[0].following
assert ids(bob.timeline_home()) == ids([secret])
assert refusal(lambda: bob.account_follow(ada_id)).startswith("403")
assert ada.report(bob_id, comment="Rude").target_account.acct == "bob"
twin = Mastodon(access_token=ada.access_token, api_base_url=site)
ada.revoke_access_token(allow_http=True)
assert refusal(twin.timeline_home).startswith("401")
