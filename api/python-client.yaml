# Settings for making a Python client:
#
#   openapi-python-client generate --path api/openapi.yaml --config api/python-client.yaml

# The generator leaves out responses of types that it does not know.
content_type_overrides:
  application/atom+xml: application/octet-stream
  application/yaml: application/octet-stream
  application/zip: application/octet-stream
  image/*: application/octet-stream

post_hooks:
  # Its code passes each status to Python's HTTPStatus, which raises an error for 434. This keeps the number.
  - >-
    python3 -c "import pathlib;
    [file.write_bytes(file.read_bytes().replace(b'HTTPStatus(response.status_code)', b'response.status_code'))
    for file in pathlib.Path().glob('**/api/*/*.py')]"
  # A route with several kinds of body and no optional parameter uses Unset without importing it.
  - >-
    python3 -c "import pathlib;
    [file.write_bytes(file.read_bytes().replace(b'import Response, UNSET', b'import Response, UNSET, Unset'))
    for file in pathlib.Path().glob('**/api/*/*.py')]"
