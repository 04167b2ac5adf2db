"""Uses the generated package `client` against the server and with the picture that the arguments name."""

import importlib
import pkgutil
import sys

import client
from client import models
from client.api.default import create_post, get_feed, get_image, sign_up, subscribe
from client.types import File

url: str = sys.argv[1]
picture: str = sys.argv[2]

# The generator's mistakes show when a module is imported.
for module in pkgutil.walk_packages(client.__path__, "client."):
    importlib.import_module(module.name)

stranger = client.Client(url, raise_on_unexpected_status=True)
session = sign_up.sync(client=stranger, body=models.SignUpJsonBody(login="ada", password="correct-horse"))
ada = client.AuthenticatedClient(url, session.token, raise_on_unexpected_status=True)
subscribe.sync(client=ada, body=models.SubscribeJsonBody(username="ada"))

with open(picture, "rb") as file:
    body = models.CreatePostFilesBody(image_binary_format=[File(file, "a.png", "image/png")], caption="from Python")
    post = create_post.sync(client=ada, body=body)
print("feed:", [entry.caption for entry in get_feed.sync(client=ada)])
print("image:", get_image.sync_detailed("ada", post.id, 0, client=ada).headers["Content-Type"])

refused = get_feed.sync_detailed(client=ada, login="nobody")
print("unknown reader:", refused.status_code, refused.parsed.status)
refused = subscribe.sync_detailed(client=ada, body=models.SubscribeJsonBody(login="nobody", username="ada"))
print("unknown subscriber:", refused.status_code)
