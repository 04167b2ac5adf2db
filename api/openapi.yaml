openapi: 3.0.3
info:
  title: img2web
  version: "1"
  license: { name: Apache-2.0 }
  description: |
    An image microblog: post pictures, subscribe to people, page through a feed.

    Parameters mean the same in the query string, a urlencoded form, a multipart
    form or a JSON object. Query and body disagreeing is 400.

    With `--auth password` the caller is a bearer token's user. With `--auth gateway`
    it is the `X-Forwarded-User` header, or else the `login` parameter; with
    `--gateway-id-header` it is whoever that header's value is bound to, and with
    `--auth jwt` whoever the bearer token's `sub` is. In any mode a service key, sent as
    a bearer token, acts as the user whom `login` names, and otherwise as an admin. With
    `--visibility members` the public routes need a caller too.

    With `--federation`, `name@host` names someone on another server wherever a login names
    someone else. `/domains`, `/move` and `/subscriptions.csv` are 404 without it.

    An unknown `login` gets the status 434, which Python's `HTTPStatus` lacks. Run
    openapi-python-client with `--config api/python-client.yaml` from img2web's source.
servers: [{ url: / }]
security: [{ token: [] }, { gateway: [] }]

paths:
  /feed:
    get:
      operationId: getFeed
      summary: The posts of everyone the caller subscribes to, newest first
      parameters:
        - $ref: "#/components/parameters/caller"
        - $ref: "#/components/parameters/pageLimit"
        - $ref: "#/components/parameters/pageNumber"
        - $ref: "#/components/parameters/before"
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/settled"
        - $ref: "#/components/parameters/expand"
        - name: q
          in: query
          description: Only the posts whose caption or alt texts have every word. One request looks at 1,000 posts, so a page may be short or empty and still have a `next` link. It takes no `page_number`.
          schema: { type: string, maxLength: 200 }
        - name: reposts
          in: query
          description: Adds what those people have reposted, as the post with `reposted_by`. It takes no `page_number`, and a search leaves reposts out.
          schema: { type: boolean, default: false }
        - name: images
          in: query
          description: "`links` leaves `image_binary_format` out. `signed` does too, and gives addresses that work with no caller."
          schema: { type: string, enum: [inline, links, signed], default: inline }
      responses:
        "200": { $ref: "#/components/responses/Posts" }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /post:
    post:
      operationId: createPost
      summary: Post 1 to 20 images or clips
      description: Send either image_binary_format or upload. A parameter that is not listed here is refused, since a misspelled one could publish too much.
      parameters:
        - $ref: "#/components/parameters/caller"
        - $ref: "#/components/parameters/images"
        - $ref: "#/components/parameters/expand"
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              properties:
                image_binary_format: { type: array, minItems: 1, maxItems: 20, items: { type: string, format: binary } }
                upload: { $ref: "#/components/schemas/UploadIDs" }
                motion: { $ref: "#/components/schemas/Motion" }
                caption: { $ref: "#/components/schemas/Text" }
                alt: { $ref: "#/components/schemas/Alts" }
                posted_at: { $ref: "#/components/schemas/PostedAt" }
                visibility: { $ref: "#/components/schemas/Visibility" }
                sensitive: { $ref: "#/components/schemas/Sensitive" }
                warning: { $ref: "#/components/schemas/Warning" }
          application/json:
            schema: { $ref: "#/components/schemas/Draft" }
          application/x-www-form-urlencoded:
            schema: { $ref: "#/components/schemas/Draft" }
          application/octet-stream:
            schema: { type: string, format: binary, description: One image or clip; any `image/*` or `video/*` type works too. Other parameters go in the query. }
      responses:
        "200": { $ref: "#/components/responses/Post" }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "409": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "422": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /subscribe:
    post:
      operationId: subscribe
      summary: Subscribe the caller to a user. Repeating it is harmless.
      description: A private account is asked to approve, and the answer is then 202.
      requestBody: { $ref: "#/components/requestBodies/Subscription" }
      responses:
        "200": { $ref: "#/components/responses/Text" }
        "202": { $ref: "#/components/responses/Text" }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "409": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Text" }
        "503": { $ref: "#/components/responses/TryLater" }

  /unsubscribe:
    post:
      operationId: unsubscribe
      summary: The reverse of /subscribe
      requestBody: { $ref: "#/components/requestBodies/Subscription" }
      responses:
        "200": { $ref: "#/components/responses/Text" }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Text" }
        "503": { $ref: "#/components/responses/TryLater" }

  /users:
    get:
      operationId: listUsers
      summary: Everyone, in no stated order
      security: &public [{}, { token: [] }, { gateway: [] }]
      parameters: &listPaging
        - $ref: "#/components/parameters/listLimit"
        - $ref: "#/components/parameters/afterLogin"
        - $ref: "#/components/parameters/expand"
      responses:
        "200": { $ref: "#/components/responses/Logins" }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }
    post:
      operationId: signUp
      summary: Create an account
      security: []
      requestBody: { $ref: "#/components/requestBodies/Credentials" }
      responses:
        "201": { $ref: "#/components/responses/Session" }
        "202": { $ref: "#/components/responses/Waiting" }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "409": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "503": { $ref: "#/components/responses/TryLater" }

  /login:
    post:
      operationId: signIn
      summary: Get a token. With a gateway or JWTs, create the user if need be.
      description: On a members-only site an unknown login gets 401, like a wrong password.
      security: []
      requestBody: { $ref: "#/components/requestBodies/Credentials" }
      responses:
        "200": { $ref: "#/components/responses/Session" }
        "202": { $ref: "#/components/responses/Waiting" }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "409": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /logout:
    post:
      operationId: signOut
      summary: End this token
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /password:
    post:
      operationId: changePassword
      summary: Change the password, and end all other tokens
      requestBody:
        content:
          application/json: &passwordChange
            schema:
              type: object
              required: [password, new_password]
              properties:
                password: { type: string }
                new_password: { $ref: "#/components/schemas/Password" }
          application/x-www-form-urlencoded: *passwordChange
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /users/{login}:
    parameters: [{ $ref: "#/components/parameters/login" }]
    get:
      operationId: getProfile
      summary: A profile
      security: *public
      responses:
        "200": { $ref: "#/components/responses/Profile" }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }
    patch:
      operationId: editProfile
      summary: Change the fields sent, in one's own profile
      requestBody:
        content:
          application/json: &profileEdit
            schema:
              type: object
              properties:
                display_name: { type: string, maxLength: 64 }
                bio: { type: string, maxLength: 500 }
                private: { type: boolean, description: Followers stay. Going public approves those who wait. }
                photo_details: { type: boolean, description: Shows others the details of the user's images. }
                language: { type: string, example: de, description: "Of the user's pages and pushes: `en`, `es`, `de` or `ru`, or empty for their browser's." }
                only_chosen: { type: boolean, description: "On a members-only site, pushes only the posts of those in `/bells`, and not everyone's." }
          application/x-www-form-urlencoded: *profileEdit
      responses:
        "200": { $ref: "#/components/responses/Profile" }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }
    delete:
      operationId: deleteAccount
      summary: Delete an account and all that it holds, as its owner or an admin
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /users/{login}/posts:
    get:
      operationId: listUserPosts
      summary: A user's posts, newest first
      security: *public
      parameters:
        - $ref: "#/components/parameters/login"
        - $ref: "#/components/parameters/images"
        - $ref: "#/components/parameters/pageLimit"
        - $ref: "#/components/parameters/pageNumber"
        - $ref: "#/components/parameters/before"
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/settled"
        - $ref: "#/components/parameters/expand"
        - { name: q, in: query, description: Only posts whose caption or alt texts have every word., schema: { type: string, maxLength: 200 } }
      responses:
        "200": { $ref: "#/components/responses/Posts" }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /users/{login}/feed.atom:
    get:
      operationId: getAtomFeed
      summary: A user's newest posts, for feed readers
      security: *public
      parameters: [{ $ref: "#/components/parameters/login" }]
      responses:
        "200":
          description: An Atom feed.
          content: { application/atom+xml: {} }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /users/{login}/subscriptions:
    parameters: [{ $ref: "#/components/parameters/login" }]
    get:
      operationId: listSubscriptions
      summary: Whom a user subscribes to, sorted
      security: *public
      parameters: *listPaging
      responses:
        "200": { $ref: "#/components/responses/Logins" }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /users/{login}/followers:
    parameters: [{ $ref: "#/components/parameters/login" }]
    get:
      operationId: listFollowers
      summary: Who subscribes to a user, sorted
      security: *public
      parameters: *listPaging
      responses:
        "200": { $ref: "#/components/responses/Logins" }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /posts/{login}/{id}:
    parameters:
      - $ref: "#/components/parameters/images"
      - $ref: "#/components/parameters/expand"
      - $ref: "#/components/parameters/login"
      - $ref: "#/components/parameters/id"
    get:
      operationId: getPost
      summary: One post
      security: *public
      responses:
        "200": { $ref: "#/components/responses/Post" }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }
    patch:
      operationId: editPost
      summary: Change the fields sent, in one's own post
      description: A parameter that is not listed here is refused.
      requestBody:
        content:
          application/json: &postEdit
            schema:
              type: object
              properties:
                caption: { $ref: "#/components/schemas/Text" }
                alt: { $ref: "#/components/schemas/Alts" }
                visibility: { $ref: "#/components/schemas/Visibility" }
                sensitive: { $ref: "#/components/schemas/Sensitive" }
                warning: { $ref: "#/components/schemas/Warning" }
          application/x-www-form-urlencoded: *postEdit
      responses:
        "200": { $ref: "#/components/responses/Post" }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }
    delete:
      operationId: deletePost
      summary: Delete a post, as its author or an admin. Repeating it is harmless.
      description: An author's own post goes to the trash, if the site has one.
      parameters:
        - { name: forever, in: query, description: Passes the trash by., schema: { type: boolean } }
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /uploads:
    post:
      operationId: createUpload
      summary: Send one image or clip ahead of its post. It waits for three hours
      parameters:
        - $ref: "#/components/parameters/caller"
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [image_binary_format]
              properties:
                image_binary_format: { type: string, format: binary }
                alt: { $ref: "#/components/schemas/Text" }
                motion: { $ref: "#/components/schemas/Motion" }
          application/octet-stream:
            schema: { type: string, format: binary, description: Any `image/*` or `video/*` type works too. }
      responses:
        "201": &upload
          description: The upload.
          content: { application/json: { schema: { $ref: "#/components/schemas/Upload" } } }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "422": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /uploads/{id}:
    parameters:
      - $ref: "#/components/parameters/caller"
      - { name: id, in: path, required: true, schema: { type: string, format: uuid } }
    get:
      operationId: getUpload
      summary: One of the caller's uploads that is not yet posted
      responses:
        "200": *upload
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }
    delete:
      operationId: deleteUpload
      summary: Discard an upload that is not yet posted
      responses: &done
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /uploads/files/{login}/{name}:
    get:
      operationId: getUploadThumbnail
      summary: The file at an upload's thumbnail_url
      security: []
      parameters:
        - $ref: "#/components/parameters/login"
        - { name: name, in: path, required: true, schema: { type: string } }
        - $ref: "#/components/parameters/signature"
      responses:
        "200":
          description: A JPEG, PNG, GIF or WebP.
          content: { image/*: {} }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "503": { $ref: "#/components/responses/TryLater" }

  /trash:
    parameters:
      - $ref: "#/components/parameters/caller"
    get:
      operationId: listTrash
      summary: The caller's deleted posts that can still be brought back, by their own dates, newest first
      parameters:
        - $ref: "#/components/parameters/pageLimit"
        - $ref: "#/components/parameters/pageNumber"
        - $ref: "#/components/parameters/before"
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/expand"
      responses:
        "200": { $ref: "#/components/responses/Posts" }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }
    delete:
      operationId: emptyTrash
      summary: Erase them all for good
      responses: *done

  /trash/{id}:
    delete:
      operationId: eraseTrashed
      summary: Erase a post in the caller's trash for good
      parameters: &trashed
        - $ref: "#/components/parameters/caller"
        - $ref: "#/components/parameters/id"
      responses: *done

  /trash/{id}/restore:
    post:
      operationId: restoreTrashed
      summary: Bring a post back, with its likes and comments
      parameters: *trashed
      responses: *done

  /memories:
    get:
      operationId: listMemories
      summary: Up to 12 posts of the caller's home from this day of each earlier year, newest first
      parameters:
        - $ref: "#/components/parameters/caller"
        - $ref: "#/components/parameters/images"
        - $ref: "#/components/parameters/expand"
        - { name: day, in: query, description: "A date, or an RFC 3339 time whose offset says where days begin. By default today in UTC.", schema: { type: string, example: "2026-08-14" } }
      responses:
        "200": { $ref: "#/components/responses/Posts" }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /albums:
    post:
      operationId: createAlbum
      summary: Make an album. One user may have 1,000.
      parameters:
        - $ref: "#/components/parameters/caller"
      requestBody:
        required: true
        content:
          application/json: &albumEdit
            schema:
              type: object
              properties:
                title: { type: string, maxLength: 200, description: A new album needs one. }
                shared: { type: boolean, description: Lets those who see the album add their own posts. }
          application/x-www-form-urlencoded: *albumEdit
      responses:
        "201":
          description: The album.
          content: { application/json: { schema: { $ref: "#/components/schemas/Album" } } }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "409": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /users/{login}/albums:
    get:
      operationId: listAlbums
      summary: A user's albums, newest first, for whoever sees their posts
      security: *public
      parameters:
        - $ref: "#/components/parameters/login"
        - $ref: "#/components/parameters/listLimit"
        - $ref: "#/components/parameters/afterID"
      responses:
        "200":
          description: Albums. One that an import made is shown to others only together with one of its posts.
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Album" } } } }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /albums/{login}/{album}:
    parameters: [{ $ref: "#/components/parameters/login" }, { $ref: "#/components/parameters/album" }]
    get:
      operationId: getAlbum
      summary: One album
      security: *public
      responses: &album
        "200":
          description: The album.
          content: { application/json: { schema: { $ref: "#/components/schemas/Album" } } }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }
    patch:
      operationId: editAlbum
      summary: Change one of the caller's albums
      requestBody:
        content: { application/json: *albumEdit, application/x-www-form-urlencoded: *albumEdit }
      responses: *album
    delete:
      operationId: deleteAlbum
      summary: Delete an album and none of its posts, as its owner or a moderator
      responses: *done

  /albums/{login}/{album}/posts:
    get:
      operationId: listAlbumPosts
      summary: Those of an album's posts that the caller may see, newest first
      security: *public
      parameters:
        - $ref: "#/components/parameters/login"
        - $ref: "#/components/parameters/album"
        - $ref: "#/components/parameters/pageLimit"
        - $ref: "#/components/parameters/pageNumber"
        - $ref: "#/components/parameters/before"
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/images"
        - $ref: "#/components/parameters/expand"
      responses:
        "200": { $ref: "#/components/responses/Posts" }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /albums/{login}/{album}/posts/{author}/{id}:
    parameters:
      - $ref: "#/components/parameters/login"
      - $ref: "#/components/parameters/album"
      - { name: author, in: path, required: true, schema: { $ref: "#/components/schemas/Login" } }
      - $ref: "#/components/parameters/id"
    put:
      operationId: addToAlbum
      summary: Put one of the caller's posts in their own album, or in a shared one
      responses: *done
    delete:
      operationId: removeFromAlbum
      summary: Take a post out, as the album's owner or the post's author
      responses: *done

  /posts/{login}/{id}/like:
    parameters:
      - $ref: "#/components/parameters/login"
      - $ref: "#/components/parameters/id"
    put:
      operationId: like
      summary: Like a post. Repeating it is harmless.
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }
    delete:
      operationId: unlike
      summary: Take a like back, even from a post that the caller can no longer see
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /posts/{login}/{id}/likes:
    parameters:
      - $ref: "#/components/parameters/login"
      - $ref: "#/components/parameters/id"
    get:
      operationId: listLikes
      summary: Who likes a post, sorted
      security: *public
      parameters: *listPaging
      responses:
        "200": { $ref: "#/components/responses/Logins" }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /posts/{login}/{id}/repost:
    parameters:
      - $ref: "#/components/parameters/login"
      - $ref: "#/components/parameters/id"
    put:
      operationId: repost
      summary: Pass a post that a stranger may see on to the caller's followers. Repeating it is harmless.
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }
    delete:
      operationId: unrepost
      summary: Take a repost back, even from a post that the caller can no longer see
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /posts/{login}/{id}/reposts:
    parameters:
      - $ref: "#/components/parameters/login"
      - $ref: "#/components/parameters/id"
    get:
      operationId: listReposts
      summary: Who has reposted a post, sorted
      security: *public
      parameters: *listPaging
      responses:
        "200": { $ref: "#/components/responses/Logins" }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /posts/{login}/{id}/comments:
    parameters:
      - $ref: "#/components/parameters/login"
      - $ref: "#/components/parameters/id"
      - $ref: "#/components/parameters/expand"
    post:
      operationId: addComment
      summary: Comment on a post
      parameters: [{ $ref: "#/components/parameters/idempotencyKey" }]
      requestBody:
        content:
          application/json: &comment
            schema:
              type: object
              required: [text]
              properties:
                text: { type: string, minLength: 1, maxLength: 2200 }
                visibility:
                  type: string
                  enum: [public, followers]
                  description: "Under a post that others may see too, `followers` shows it only to its writer's followers, those whom it names, the post's author and the admins."
          application/x-www-form-urlencoded: *comment
      responses:
        "201":
          description: The comment.
          content: { application/json: { schema: { $ref: "#/components/schemas/Comment" } } }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "409": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }
    get:
      operationId: listComments
      summary: A post's comments, oldest first
      security: *public
      parameters:
        - $ref: "#/components/parameters/listLimit"
        - $ref: "#/components/parameters/afterID"
      responses:
        "200":
          description: Comments.
          headers:
            Link: { description: '`rel="next"`, absent at the end.', schema: { type: string } }
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Comment" } } } }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /posts/{login}/{id}/comments/{comment}:
    parameters:
      - $ref: "#/components/parameters/login"
      - $ref: "#/components/parameters/id"
      - { name: comment, in: path, required: true, schema: { $ref: "#/components/schemas/PostID" } }
    delete:
      operationId: deleteComment
      summary: Delete a comment, as its writer, the post's author or an admin. Repeating it is harmless.
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /notifications:
    get:
      operationId: listNotifications
      summary: The caller's notifications of the last 90 days, newest first
      description: They are paged as posts are, by their own ids.
      parameters:
        - $ref: "#/components/parameters/caller"
        - $ref: "#/components/parameters/expand"
        - { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 100, default: 50 } }
        - $ref: "#/components/parameters/pageNumber"
        - $ref: "#/components/parameters/before"
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/settled"
      responses:
        "200":
          description: A page, which is empty past the end.
          headers:
            Link: { description: '`rel="next"` for older ones, absent at the end, and `rel="prev"` for newer.', schema: { type: string } }
          content: { application/json: { schema: { type: array, maxItems: 100, items: { $ref: "#/components/schemas/Notification" } } } }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /notifications/read:
    post:
      operationId: readNotifications
      summary: Mark the caller's notifications as read
      parameters:
        - $ref: "#/components/parameters/caller"
        - { name: through, in: query, description: The newest to mark. Without it all are marked., schema: { $ref: "#/components/schemas/PostID" } }
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /everyone:
    get:
      operationId: listEveryonesPosts
      summary: The posts of all public accounts, newest first
      security: *public
      parameters:
        - $ref: "#/components/parameters/images"
        - $ref: "#/components/parameters/expand"
        - $ref: "#/components/parameters/pageLimit"
        - $ref: "#/components/parameters/pageNumber"
        - $ref: "#/components/parameters/before"
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/settled"
      responses:
        "200": { $ref: "#/components/responses/Posts" }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /tags/{tag}:
    get:
      operationId: listTaggedPosts
      summary: The posts of public accounts that have a tag, newest first
      description: A browser that asks for HTML is sent on to the tag's page.
      security: *public
      parameters:
        - { name: tag, in: path, required: true, description: Letter case does not matter., schema: { type: string, example: sunset } }
        - $ref: "#/components/parameters/images"
        - $ref: "#/components/parameters/expand"
        - $ref: "#/components/parameters/pageLimit"
        - $ref: "#/components/parameters/pageNumber"
        - $ref: "#/components/parameters/before"
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/settled"
      responses:
        "200": { $ref: "#/components/responses/Posts" }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /search:
    get:
      operationId: search
      summary: The people and tags that begin with some text
      security: *public
      parameters:
        - name: q
          in: query
          required: true
          description: The start of a login, of a word in a display name, or of a tag, in any case.
          schema: { type: string, minLength: 1, maxLength: 200 }
        - { name: limit, in: query, description: For each of the two lists., schema: { type: integer, minimum: 1, maximum: 100, default: 20 } }
      responses:
        "200":
          description: What was found.
          content:
            application/json:
              schema:
                type: object
                required: [users, tags]
                properties:
                  users: { type: array, items: { $ref: "#/components/schemas/Profile" } }
                  tags: { type: array, items: { type: string } }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /images/{login}/{id}/{n}:
    get:
      operationId: getImage
      summary: An image, with ETag and Range
      security: &publicOrCookie [{}, { token: [] }, { gateway: [] }, { cookie: [] }]
      parameters: &imagePath
        - $ref: "#/components/parameters/login"
        - $ref: "#/components/parameters/id"
        - { name: "n", in: path, required: true, schema: { type: integer, minimum: 0, maximum: 19 } }
        - $ref: "#/components/parameters/signature"
        - { name: trash, in: query, description: For a post in the caller's trash., schema: { type: boolean } }
      responses: &imageResponses
        "200":
          description: A JPEG, PNG, GIF or WebP. A clip is an MP4, and an original is whatever was sent.
          content: { image/*: {}, video/*: {} }
        "206": { description: The range asked for. }
        "304": { description: Not modified. }
        "307": { description: A size cannot be made just now. It leads to the image itself. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "412": { description: A precondition does not hold. }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "416": { description: The range is outside the image. }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /images/{login}/{id}/{n}/thumbnail:
    get:
      operationId: getThumbnail
      summary: The image at no more than 640×480 pixels' worth
      security: *publicOrCookie
      parameters: *imagePath
      responses: *imageResponses

  /images/{login}/{id}/{n}/medium:
    get:
      operationId: getMediumImage
      summary: The image at 1,080 pixels wide, if that is among its sizes
      security: *publicOrCookie
      parameters: *imagePath
      responses: *imageResponses

  /images/{login}/{id}/{n}/large:
    get:
      operationId: getLargeImage
      summary: The image at up to 3840×2160 pixels' worth, if that is among its sizes
      security: *publicOrCookie
      parameters: *imagePath
      responses: *imageResponses

  /images/{login}/{id}/{n}/video:
    get:
      operationId: getVideo
      summary: The image's clip, if it has one
      security: *publicOrCookie
      parameters: *imagePath
      responses: *imageResponses

  /images/{login}/{id}/{n}/original:
    get:
      operationId: getOriginal
      summary: The upload as it was sent, if it was kept. For its author alone; 404 for anyone else
      security: *publicOrCookie
      parameters: &originalPath
        - $ref: "#/components/parameters/login"
        - $ref: "#/components/parameters/id"
        - { name: "n", in: path, required: true, schema: { type: integer, minimum: 0, maximum: 19 } }
      responses: *imageResponses

  /images/{login}/{id}/{n}/motion:
    get:
      operationId: getOriginalMotion
      summary: Likewise, the clip of an imported Live Photo
      security: *publicOrCookie
      parameters: *originalPath
      responses: *imageResponses

  /images/{login}/{id}/{n}/{name}:
    get:
      operationId: getNamedImage
      summary: The image, at an address that ends in its file name
      security: *publicOrCookie
      parameters:
        - $ref: "#/components/parameters/login"
        - $ref: "#/components/parameters/id"
        - { name: "n", in: path, required: true, schema: { type: integer, minimum: 0, maximum: 19 } }
        - { name: name, in: path, required: true, description: "`{id}-{n}` and the image's extension, such as `.jpg`; or `.mp4` for its clip.", schema: { type: string } }
        - $ref: "#/components/parameters/signature"
      responses: *imageResponses

  /users/{login}/avatar:
    parameters: [{ $ref: "#/components/parameters/login" }]
    put:
      operationId: setAvatar
      summary: Make one's own avatar of an image, which is cut to a square
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [image_binary_format]
              properties:
                image_binary_format: { type: string, format: binary }
          application/json: &avatar
            schema:
              type: object
              required: [image_binary_format]
              properties:
                image_binary_format: { type: string, description: Base64. }
          application/x-www-form-urlencoded: *avatar
          application/octet-stream:
            schema: { type: string, format: binary }
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "422": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }
    delete:
      operationId: removeAvatar
      summary: Remove an avatar, as its owner or an admin
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /users/{login}/avatar/{version}:
    get:
      operationId: getAvatar
      summary: An avatar, at the address that `avatar_url` gives
      security: *publicOrCookie
      parameters:
        - $ref: "#/components/parameters/login"
        - { name: version, in: path, required: true, schema: { type: string } }
        - $ref: "#/components/parameters/signature"
      responses: *imageResponses

  /events:
    get:
      operationId: watchFeed
      summary: Server-sent events for new posts in the caller's feed and for notifications, with no replay
      security: [{ token: [] }, { gateway: [] }, { cookie: [] }]
      parameters: [{ $ref: "#/components/parameters/caller" }]
      responses:
        "200":
          description: 'An endless stream of `event: post` with `data: {"login", "id"}`, and of `event: notification` with a Notification.'
          content: { text/event-stream: {} }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /export:
    get:
      operationId: export
      summary: The caller's posts, images and subscriptions
      parameters: [{ $ref: "#/components/parameters/caller" }]
      responses:
        "200":
          description: A zip that `img2web import` reads back.
          content: { application/zip: {} }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /archive:
    get:
      operationId: archive
      summary: All that every member may see, for an admin
      parameters:
        - $ref: "#/components/parameters/caller"
      responses:
        "200":
          description: A zip with a folder for each year, and pages that open offline. It holds no original.
          content: { application/zip: {} }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /import:
    post:
      operationId: startImport
      summary: Send an archive, which is imported after the answer
      description: >-
        A zip or a tgz of pictures, or an archive from Instagram, Mastodon, Google Takeout, iCloud or `/export`. The
        parts of one archive go together, as the files of one form. A user has one import at a time. `visibility` is the
        widest that its posts may be; with `me` they wait for `/import/publish`.
      parameters:
        - $ref: "#/components/parameters/caller"
        - $ref: "#/components/parameters/visibility"
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [archive]
              properties:
                archive: { type: array, minItems: 1, maxItems: 200, items: { type: string, format: binary } }
          application/octet-stream:
            schema: { type: string, format: binary }
      responses:
        "202": { $ref: "#/components/responses/Import" }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "409": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }
    delete:
      operationId: undoImport
      summary: Delete the posts of an import, so that its archive can be imported afresh. Repeating it is harmless.
      description: The answer comes when they are gone, or after 20 seconds while the rest go.
      parameters:
        - $ref: "#/components/parameters/caller"
        - $ref: "#/components/parameters/importID"
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "409": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }
    get:
      operationId: getImport
      summary: How the caller's latest import stands
      parameters: [{ $ref: "#/components/parameters/caller" }]
      responses:
        "200": { $ref: "#/components/responses/Import" }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /import/publish:
    post:
      operationId: publishImport
      summary: Widen the posts of an import to `visibility`, after the answer
      description: No post is narrowed, or made wider than its source and its import allowed. One that has been edited is left as it is.
      parameters:
        - $ref: "#/components/parameters/caller"
        - $ref: "#/components/parameters/importID"
        - $ref: "#/components/parameters/visibility"
      responses:
        "202": { description: Begun. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "409": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /imports:
    get:
      operationId: listImports
      summary: The caller's imports that still have posts, newest first
      parameters: [{ $ref: "#/components/parameters/caller" }]
      responses:
        "200":
          description: Imports.
          content:
            application/json:
              schema:
                type: array
                items:
                  type: object
                  required: [id, imported_at, posts, unpublished]
                  properties:
                    id: { type: string, format: uuid }
                    imported_at: { type: string, format: date-time }
                    posts: { type: integer, minimum: 1 }
                    unpublished: { type: integer, minimum: 0, description: How many of them wait to be published. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /imports/{import}/posts:
    get:
      operationId: listImportedPosts
      summary: The posts that one of the caller's imports made, newest first
      parameters:
        - { name: import, in: path, required: true, schema: { type: string, format: uuid } }
        - $ref: "#/components/parameters/caller"
        - $ref: "#/components/parameters/images"
        - $ref: "#/components/parameters/expand"
        - $ref: "#/components/parameters/pageLimit"
        - $ref: "#/components/parameters/pageNumber"
        - $ref: "#/components/parameters/before"
        - $ref: "#/components/parameters/after"
      responses:
        "200": { $ref: "#/components/responses/Posts" }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /requests:
    get:
      operationId: listRequests
      summary: Who waits to subscribe to the caller, sorted
      parameters: *listPaging
      responses:
        "200": { $ref: "#/components/responses/Logins" }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /requests/{login}:
    parameters: [{ $ref: "#/components/parameters/login" }]
    post:
      operationId: approveRequest
      summary: Let someone who has asked subscribe
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "409": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }
    delete:
      operationId: declineRequest
      summary: Decline a request
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /users/{login}/followers/{follower}:
    parameters:
      - $ref: "#/components/parameters/login"
      - { name: follower, in: path, required: true, schema: { $ref: "#/components/schemas/Login" } }
    delete:
      operationId: removeFollower
      summary: End someone's subscription to one's own account
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /blocks:
    get:
      operationId: listBlocks
      summary: Whom the caller blocks, sorted
      parameters: *listPaging
      responses:
        "200": { $ref: "#/components/responses/Logins" }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /blocks/{login}:
    parameters: [{ $ref: "#/components/parameters/login" }]
    put:
      operationId: block
      summary: Block someone, which ends subscriptions and requests both ways
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "409": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }
    delete:
      operationId: unblock
      summary: Lift a block
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /mutes:
    get:
      operationId: listMutes
      summary: Whom the caller mutes, sorted
      parameters: *listPaging
      responses:
        "200": { $ref: "#/components/responses/Logins" }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /mutes/{login}:
    parameters: [{ $ref: "#/components/parameters/login" }]
    put:
      operationId: mute
      summary: Keep someone out of the caller's feeds and notifications
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "409": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }
    delete:
      operationId: unmute
      summary: Lift a mute
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /bells:
    get:
      operationId: listBells
      summary: Whose new posts the caller has asked to have pushed, sorted
      parameters: *listPaging
      responses:
        "200": { $ref: "#/components/responses/Logins" }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /bells/{login}:
    parameters: [{ $ref: "#/components/parameters/login" }]
    put:
      operationId: ring
      summary: Push someone's new posts to the caller's devices, while the caller subscribes to them
      responses: *done
    delete:
      operationId: silence
      summary: Stop that
      responses: *done

  /reports:
    post:
      operationId: report
      summary: Report a user, or one of their posts or comments, to the moderators
      requestBody:
        content:
          application/json: &complaint
            schema:
              type: object
              required: [username]
              properties:
                username: { $ref: "#/components/schemas/Login" }
                post: { $ref: "#/components/schemas/PostID" }
                comment: { type: string, format: uuid, description: A comment that `username` wrote on `post`. }
                post_login: { type: string, description: "With `comment`, the author of `post`, if that is not `username`." }
                reason: { type: string, maxLength: 1000 }
          application/x-www-form-urlencoded: *complaint
      responses:
        "201":
          description: The report.
          content: { application/json: { schema: { $ref: "#/components/schemas/Report" } } }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }
    get:
      operationId: listReports
      summary: The reports that are not settled, oldest first, for a moderator
      parameters:
        - $ref: "#/components/parameters/listLimit"
        - $ref: "#/components/parameters/afterID"
      responses:
        "200":
          description: Reports.
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Report" } } } }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /reports/{id}:
    parameters: [{ $ref: "#/components/parameters/id" }]
    delete:
      operationId: settleReport
      summary: Close a report, as an admin
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /reports/{id}/images/{n}:
    get:
      operationId: getEvidenceImage
      summary: A picture in a report's evidence, for an admin
      security: [{ token: [] }, { gateway: [] }, { cookie: [] }]
      parameters:
        - $ref: "#/components/parameters/id"
        - { name: "n", in: path, required: true, schema: { type: integer, minimum: 0, maximum: 19 } }
      responses:
        "200":
          description: The picture.
          content: { image/*: {} }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /invites:
    post:
      operationId: createInvite
      summary: Make an invitation, as an admin
      requestBody:
        content:
          application/json: &terms
            schema:
              type: object
              properties:
                uses: { type: integer, minimum: 1, maximum: 10000, default: 1 }
                days: { type: integer, minimum: 1, maximum: 365, default: 7 }
          application/x-www-form-urlencoded: *terms
      responses:
        "201":
          description: The invitation. Its code is shown only here.
          content: { application/json: { schema: { $ref: "#/components/schemas/Invite" } } }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }
    get:
      operationId: listInvites
      summary: The invitations that are still good, for an admin
      responses:
        "200":
          description: Invitations, without their codes.
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Invite" } } } }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /invites/{id}:
    parameters: [{ name: id, in: path, required: true, schema: { type: string, example: 0123456789abcdef } }]
    delete:
      operationId: revokeInvite
      summary: End an invitation, as an admin
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /users/{login}/reset:
    parameters: [{ $ref: "#/components/parameters/login" }]
    post:
      operationId: offerReset
      summary: Make a link with which a user sets a new password, as an admin
      responses:
        "201":
          description: A code that is good once, for a day.
          content: { application/json: { schema: { $ref: "#/components/schemas/ResetLink" } } }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /reset:
    post:
      operationId: resetPassword
      summary: Spend a reset code on a new password, and end all other tokens
      security: []
      requestBody:
        content:
          application/json: &reset
            schema:
              type: object
              required: [code, new_password]
              properties:
                code: { type: string }
                new_password: { $ref: "#/components/schemas/Password" }
          application/x-www-form-urlencoded: *reset
      responses:
        "200": { $ref: "#/components/responses/Session" }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /users/{login}/suspension:
    parameters: [{ $ref: "#/components/parameters/login" }]
    put:
      operationId: suspend
      summary: End an account's tokens and hide its posts, as an admin
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }
    delete:
      operationId: reinstate
      summary: Lift a suspension, as an admin
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /users/{login}/usage:
    parameters: [{ $ref: "#/components/parameters/login" }]
    get:
      operationId: getUsage
      summary: What a user stores, for them or an admin
      responses:
        "200":
          description: The usage.
          content: { application/json: { schema: { $ref: "#/components/schemas/Usage" } } }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /stats:
    get:
      operationId: getStats
      summary: Posting activity, for an admin
      parameters:
        - { name: from, in: query, description: "RFC 3339, or a date in UTC.", schema: { type: string, example: "2026-01-01" } }
        - { name: to, in: query, description: "Likewise, and exclusive.", schema: { type: string, example: "2026-02-01" } }
      responses:
        "200":
          description: Totals, in all and by media store.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Totals"
                  - type: object
                    required: [media]
                    properties:
                      media: { type: object, additionalProperties: { $ref: "#/components/schemas/Totals" } }
                      backed_up_at: { type: string, format: date-time, description: When the last backup that lacked nothing began. }
                      checked_at: { type: string, format: date-time, description: When every stored file was last checked. }
                      hurt:
                        type: array
                        description: Up to 100 posts with a file that is missing or damaged.
                        items:
                          type: object
                          required: [author, id]
                          properties:
                            author: { $ref: "#/components/schemas/Login" }
                            id: { $ref: "#/components/schemas/PostID" }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }
    delete:
      operationId: resetStats
      summary: Set the counters to zero, as an admin
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /review:
    get:
      operationId: listHeldPosts
      summary: The posts that wait for review, newest first, for a moderator
      parameters:
        - $ref: "#/components/parameters/images"
        - $ref: "#/components/parameters/expand"
        - $ref: "#/components/parameters/pageLimit"
        - $ref: "#/components/parameters/pageNumber"
        - $ref: "#/components/parameters/before"
        - $ref: "#/components/parameters/after"
      responses:
        "200": { $ref: "#/components/responses/Posts" }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /review/{login}/{id}:
    parameters: [{ $ref: "#/components/parameters/login" }, { $ref: "#/components/parameters/id" }]
    post:
      operationId: releasePost
      summary: Publish a held post, as a moderator
      parameters:
        - name: edited_at
          in: query
          description: The post's own, as you saw it. If it has been edited since, the answer is 409.
          allowEmptyValue: true
          schema: { type: string }
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "409": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }
    delete:
      operationId: rejectPost
      summary: Erase a held post and tell its author, as a moderator
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /applicants:
    get:
      operationId: listApplicants
      summary: The people who wait for an account, oldest first, for a moderator
      parameters:
        - $ref: "#/components/parameters/listLimit"
        - { name: after, in: query, description: As the `Link` header gives it., schema: { $ref: "#/components/schemas/PostID" } }
      responses:
        "200":
          description: Applicants.
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Applicant" } } } }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /applicants/{login}:
    parameters: [{ $ref: "#/components/parameters/login" }]
    post:
      operationId: admitApplicant
      summary: Make their account, as a moderator
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "409": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }
    delete:
      operationId: declineApplicant
      summary: Erase their application and free the login, as a moderator
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /users/{login}/role:
    parameters: [{ $ref: "#/components/parameters/login" }]
    put:
      operationId: setRole
      summary: Give a role to someone who is not an admin, as an admin
      requestBody:
        content:
          application/json: &newRole
            schema:
              type: object
              required: [role]
              properties:
                role: { $ref: "#/components/schemas/Role" }
          application/x-www-form-urlencoded: *newRole
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /bindings:
    get:
      operationId: getBinding
      summary: The login that an outside id is bound to, for an admin or a service key
      parameters: [{ name: id, in: query, required: true, description: "A token's `sub`, or a gateway's id.", schema: { type: string, minLength: 1, maxLength: 255 } }]
      responses:
        "200":
          description: The login.
          content: { application/json: { schema: { type: object, required: [login], properties: { login: { $ref: "#/components/schemas/Login" } } } } }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /audit:
    get:
      operationId: listActs
      summary: What moderators, admins and service keys have done, newest first, for an admin
      parameters:
        - $ref: "#/components/parameters/listLimit"
        - { name: after, in: query, description: As the `Link` header gives it., schema: { $ref: "#/components/schemas/PostID" } }
      responses:
        "200":
          description: Acts.
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Act" } } } }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /domains:
    get:
      operationId: listDomains
      summary: The domains that have a policy, sorted, for an admin
      parameters:
        - $ref: "#/components/parameters/listLimit"
        - { name: after, in: query, description: As the `Link` header gives it., schema: { type: string } }
      responses:
        "200":
          description: Domains.
          content:
            application/json:
              schema:
                type: array
                items:
                  type: object
                  required: [host, policy]
                  properties:
                    host: { type: string }
                    policy: { type: string, enum: [allow, block] }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /domains/{host}:
    parameters: [{ name: host, in: path, required: true, description: A domain with all the names below it., schema: { type: string } }]
    put:
      operationId: setDomain
      summary: Allow or block a domain, for an admin. A block removes what came from there.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [policy]
              properties:
                policy: { type: string, enum: [allow, block] }
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }
    delete:
      operationId: clearDomain
      summary: Take a domain's policy away, for an admin
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /subscriptions.csv:
    parameters: [{ $ref: "#/components/parameters/caller" }]
    get:
      operationId: exportSubscriptions
      summary: Those whom the caller subscribes to, as Mastodon imports them
      responses:
        "200":
          description: A header, and an address on each line.
          content: { text/csv: {} }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }
    post:
      operationId: importSubscriptions
      summary: Subscribe to everyone in a Mastodon CSV, in the background
      requestBody:
        required: true
        content: { application/octet-stream: { schema: { type: string, format: binary } } }
      responses:
        "202":
          description: How many people the file lists.
          content: { application/json: { schema: { type: object, required: [people], properties: { people: { type: integer } } } } }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /move:
    parameters: [{ $ref: "#/components/parameters/caller" }]
    get:
      operationId: getMoves
      summary: The caller's address on other servers, and their moves
      responses:
        "200":
          description: "`from` and `to` are empty unless they are set."
          content:
            application/json:
              schema:
                type: object
                required: [address, from, to]
                properties:
                  address: { type: string }
                  from: { type: string }
                  to: { type: string }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }
    put:
      operationId: expectMove
      summary: Name the account elsewhere that may move its followers here
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                from: { type: string, description: "`name@host`, or empty for none." }
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }
    post:
      operationId: move
      summary: Send the caller's followers to an account that has named the caller as its alias
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [to]
              properties:
                to: { type: string, description: "`name@host`." }
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /about:
    get:
      operationId: getAbout
      summary: What the site says of itself, even if it is for members only
      security: []
      responses:
        "200":
          description: Its texts.
          content: { application/json: { schema: { $ref: "#/components/schemas/About" } } }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "503": { $ref: "#/components/responses/TryLater" }
    put:
      operationId: setAbout
      summary: Change those texts that are sent, as an admin
      requestBody:
        content:
          application/json: { schema: { $ref: "#/components/schemas/About" } }
          application/x-www-form-urlencoded: { schema: { $ref: "#/components/schemas/About" } }
      responses:
        "204": { description: Done. }
        "400": { $ref: "#/components/responses/Problem" }
        "401": { $ref: "#/components/responses/Problem" }
        "403": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "429": { $ref: "#/components/responses/TryLater" }
        "434": { $ref: "#/components/responses/Problem" }
        "503": { $ref: "#/components/responses/TryLater" }

  /robots.txt:
    get:
      operationId: getRobots
      summary: What crawlers may read, which on a members-only site is nothing
      security: []
      responses:
        "200": { $ref: "#/components/responses/Text" }

  /healthz:
    get:
      operationId: checkAlive
      summary: The process is alive
      security: []
      responses:
        "200": { $ref: "#/components/responses/Text" }

  /readyz:
    get:
      operationId: checkReady
      summary: The database answers, and the instance is not shutting down
      security: []
      responses:
        "200": { $ref: "#/components/responses/Text" }
        "503": { $ref: "#/components/responses/TryLater" }

  /openapi.yaml:
    get:
      operationId: getSpec
      summary: This document
      security: []
      responses:
        "200":
          description: The spec.
          content: { application/yaml: {} }

components:
  securitySchemes:
    token: { type: http, scheme: bearer }
    gateway: { type: apiKey, in: header, name: X-Forwarded-User }
    cookie: { type: apiKey, in: cookie, name: img2web_session }

  parameters:
    caller:
      name: login
      in: query
      description: The caller. It may be left out when a token or header names them.
      schema: { $ref: "#/components/schemas/Login" }
    login: { name: login, in: path, required: true, schema: { $ref: "#/components/schemas/Login" } }
    id: { name: id, in: path, required: true, schema: { $ref: "#/components/schemas/PostID" } }
    images:
      name: images
      in: query
      description: "`signed` gives addresses that work with no caller for at least 7 days."
      schema: { type: string, enum: [links, signed], default: links }
    expand:
      name: expand
      in: query
      description: "`author`, `reactions` or both, with a comma between. `author` adds names and avatars, and `reactions` a post's numbers."
      schema: { type: string, example: "author,reactions" }
    idempotencyKey:
      name: Idempotency-Key
      in: header
      description: Holds for an hour. A retry gets the same answer, other content 409.
      schema: { type: string, maxLength: 255 }
    signature: { name: signature, in: query, description: "From an address that `images=signed` or the Mastodon API gave.", schema: { type: string } }
    importID: { name: id, in: query, description: The caller's last import unless given., schema: { type: string, format: uuid } }
    visibility: { name: visibility, in: query, schema: { $ref: "#/components/schemas/Visibility" } }
    pageLimit: { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 100, default: 10 } }
    pageNumber:
      name: page_number
      in: query
      description: Skips this many pages, and at most 100,000 posts. Send only one of this, `before` and `after`.
      schema: { type: integer, minimum: 0, maximum: 100000 }
    before: { name: before, in: query, description: "Posts older than this id, date or RFC 3339 time. A date begins at midnight UTC.", schema: { type: string, example: "2025-09-01" } }
    album: { name: album, in: path, required: true, schema: { $ref: "#/components/schemas/PostID" } }
    after:
      name: after
      in: query
      description: The oldest posts newer than this one, still newest first. It waits for any that are still being written.
      schema: { $ref: "#/components/schemas/PostID" }
    settled: { name: settled, in: query, description: "Leaves out the last 10 seconds. A poller needs it only where posts come from another datacenter.", schema: { type: boolean } }
    listLimit: { name: limit, in: query, description: Without it the whole list is streamed., schema: { type: integer, minimum: 1, maximum: 1000 } }
    afterID: { name: after, in: query, description: The last id of the page before., schema: { $ref: "#/components/schemas/PostID" } }
    afterLogin: { name: after, in: query, description: The last login of the page before., schema: { $ref: "#/components/schemas/Login" } }

  requestBodies:
    Credentials:
      content:
        application/json: &credentials
          schema:
            type: object
            description: "`login` is required, unless a token or a gateway gives an outside id."
            properties:
              login: { $ref: "#/components/schemas/Login" }
              password: { $ref: "#/components/schemas/Password" }
              display_name: { type: string, maxLength: 64, description: For a new account. }
              invite: { type: string, description: An invitation's code. }
              reason: { type: string, maxLength: 1000, description: "For the moderators, where sign-up is by approval." }
              id: { type: string, maxLength: 255, description: "When a service key signs someone up, the outside id to bind them to." }
        application/x-www-form-urlencoded: *credentials
    Subscription:
      content:
        application/json: &subscription
          schema:
            type: object
            required: [username]
            properties:
              login: { $ref: "#/components/schemas/Login" }
              username: { $ref: "#/components/schemas/Login" }
        application/x-www-form-urlencoded: *subscription

  responses:
    Text:
      description: One line of text.
      content: { text/plain: { schema: { type: string } } }
    Problem:
      description: The request was refused. The detail names the cause.
      content: &problem
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
    TryLater:
      description: Over a rate limit, or the service cannot answer now.
      headers:
        Retry-After: { required: true, description: Seconds., schema: { type: integer } }
      content: *problem
    Post:
      description: The post.
      content: { application/json: { schema: { $ref: "#/components/schemas/Post" } } }
    Posts:
      description: A page, which is empty past the end.
      headers:
        Link: { description: '`rel="next"` for older posts, absent at the end, and `rel="prev"` for newer.', schema: { type: string } }
      content: { application/json: { schema: { type: array, maxItems: 100, items: { $ref: "#/components/schemas/Post" } } } }
    Import:
      description: The caller's latest import.
      content:
        application/json:
          schema:
            type: object
            required: [state, posted, skipped, failed, reached, total]
            properties:
              id: { type: string, format: uuid }
              state: { type: string, enum: [none, running, done, failed] }
              uploading: { type: boolean, description: "True while the archive of a `running` import is still arriving." }
              posted: { type: integer }
              skipped: { type: integer }
              failed: { type: integer }
              reached: { type: integer, description: How many of the total are dealt with. }
              total: { type: integer, description: 0 until the archive has been listed. }
              error: { type: string, description: Why the state is `failed`. }
              skipped_by_kind: &kinds
                type: array
                items:
                  type: object
                  required: [reason, count]
                  properties: { reason: { type: string }, count: { type: integer } }
              in_doubt: { <<: *kinds, description: "How many posts came in as `me` since they may be private, and why." }
              failures:
                type: array
                maxItems: 20
                items:
                  type: object
                  required: [name, reason]
                  properties: { name: { type: string }, reason: { type: string } }
    Logins:
      description: Users.
      headers:
        Link: { description: '`rel="next"`, absent at the end.', schema: { type: string } }
      content:
        application/json:
          schema:
            type: array
            items:
              type: object
              required: [login]
              properties:
                login: { $ref: "#/components/schemas/Login" }
                display_name: &expandedName { type: string, maxLength: 64, description: With `expand=author`. }
                avatar_url: &expandedAvatar { type: string, description: With `expand=author`. Empty for none. }
    Session:
      description: The login as it is stored and, except in gateway mode, a token that lasts until 30 days after its last use.
      content:
        application/json:
          schema:
            type: object
            required: [login]
            properties:
              login: { $ref: "#/components/schemas/Login" }
              token: { type: string }
    Waiting:
      description: A moderator must approve the account first.
      content:
        application/json:
          schema:
            type: object
            required: [login]
            properties:
              login: { $ref: "#/components/schemas/Login" }
    Profile:
      description: The profile.
      content:
        application/json:
          schema: &profile
            type: object
            required: [login, display_name, bio, private, avatar_url, posts, followers, subscriptions]
            properties:
              login: { $ref: "#/components/schemas/Login" }
              display_name: { type: string, maxLength: 64 }
              bio: { type: string, maxLength: 500 }
              private: { type: boolean }
              photo_details: { type: boolean, description: "Until the user chooses, it is true only on a members-only site." }
              language: { type: string, description: For the user alone. }
              only_chosen: { type: boolean, description: For the user alone. }
              role: { $ref: "#/components/schemas/Role" }
              joined_at: { type: string, description: "When the account was made, or empty if that was not recorded." }
              avatar_url: { type: string, description: Empty for none. }
              posts: { type: integer, minimum: 0, description: A list that the caller may not see counts as empty. }
              followers: { type: integer, minimum: 0 }
              subscriptions: { type: integer, minimum: 0 }
              relation: { $ref: "#/components/schemas/Relation" }

  schemas:
    Login:
      type: string
      minLength: 1
      maxLength: 64
      description: Letters of any script, digits, `_`, `.` and `-`. Letter case does not matter.
      example: ada
    Password: { type: string, minLength: 8, maxLength: 256, description: Not used in gateway mode. }
    PostID: { type: string, format: uuid, description: A version 1 UUID., example: 5f1c2a40-e7a1-11f0-9c88-4b358a215601 }
    Text: { type: string, maxLength: 2200 }
    Alts:
      type: array
      maxItems: 20
      description: The nth belongs to the nth image.
      items: { $ref: "#/components/schemas/Text" }
    UploadIDs:
      type: array
      maxItems: 20
      description: Ids that /uploads gave, in the order of the post's images. Each can be posted once.
      items: { type: string, format: uuid }
    Motion: { type: boolean, description: "Publishes the clip within a Motion Photo, which is otherwise left out." }
    Upload:
      type: object
      required: [id, state, progress, thumbnail_url, taken_at, caption, alt, has_motion]
      properties:
        id: { type: string, format: uuid }
        state: { type: string, enum: [ready, processing, failed], description: Only a clip that must be transcoded is not ready at once. }
        progress: { type: integer, minimum: 0, maximum: 100, description: In percent. }
        error: { type: string, description: Why it has failed. }
        has_motion: { type: boolean, description: It is a Motion Photo. Upload it with motion to publish its clip. }
        thumbnail_url: { type: string, description: It needs no caller. }
        taken_at: { type: string, description: "When the file says that it was taken, fit to send as posted_at; or empty." }
        caption: { type: string, description: "A caption that was in the file, or empty. It is not used unless you send it." }
        alt: { type: string, description: Likewise. }
    Draft:
      type: object
      properties:
        upload: { $ref: "#/components/schemas/UploadIDs" }
        motion: { $ref: "#/components/schemas/Motion" }
        image_binary_format:
          description: Base64, padded or not, wrapped, URL-safe or as a data URL.
          oneOf:
            - { type: string }
            - { type: array, minItems: 1, maxItems: 20, items: { type: string } }
        caption: { $ref: "#/components/schemas/Text" }
        alt: { $ref: "#/components/schemas/Alts" }
        posted_at: { $ref: "#/components/schemas/PostedAt" }
        visibility: { $ref: "#/components/schemas/Visibility" }
        sensitive: { $ref: "#/components/schemas/Sensitive" }
        warning: { $ref: "#/components/schemas/Warning" }
    Visibility:
      type: string
      enum: [public, unlisted, followers, me]
      description: >-
        `public`, the default, is whoever may see the account. `unlisted` is the same people, but left out of Everyone,
        tags and search. `followers` is the author's followers and the admins. `me` is the author alone.
    Sensitive: { type: boolean, description: The pictures are to be covered until someone asks for them. }
    Warning: { type: string, maxLength: 500, description: "Says why the post is covered. One that is not empty covers it, even without `sensitive`." }
    PostedAt: { type: string, format: date-time, description: Dates the post in the past. }
    Post:
      type: object
      required: [login, id, posted_at, edited_at, caption, visibility, sensitive, warning, images]
      properties:
        login: { $ref: "#/components/schemas/Login" }
        id: { $ref: "#/components/schemas/PostID" }
        posted_at: { type: string, format: date-time }
        edited_at: { type: string, description: "When its texts or its cover last changed, or empty." }
        caption: { $ref: "#/components/schemas/Text" }
        visibility: { $ref: "#/components/schemas/Visibility" }
        sensitive: { $ref: "#/components/schemas/Sensitive" }
        warning: { $ref: "#/components/schemas/Warning" }
        images: { type: array, minItems: 1, maxItems: 20, items: { $ref: "#/components/schemas/Image" } }
        pending: { type: boolean, description: "Present while the post waits for review. Only its author and moderators see it." }
        deleted_at: { type: string, format: date-time, description: Only in /trash. }
        expires_at: { type: string, format: date-time, description: Only in /trash. When it is to be erased. }
        image_binary_format: { type: string, format: byte, description: The first image. Only in /feed. }
        author: { $ref: "#/components/schemas/Author" }
        likes: { type: integer, minimum: 0, description: With `expand=reactions`. }
        comments: { type: integer, minimum: 0, description: With `expand=reactions`. }
        liked: { type: boolean, description: With `expand=reactions`. Whether the caller likes the post. }
        reposts: { type: integer, minimum: 0, description: With `expand=reactions`. }
        reposted: { type: boolean, description: With `expand=reactions`. Whether the caller has reposted it. }
        reposted_by: { type: string, description: Who brought the post to a feed with `reposts=true`. }
        repost_id: { type: string, description: "With `reposted_by`. It is the post's place in that feed, for `before` and `after`." }
    Author:
      type: object
      description: With `expand=author`.
      required: [login, display_name, avatar_url]
      properties:
        login: { $ref: "#/components/schemas/Login" }
        display_name: { type: string, maxLength: 64 }
        avatar_url: { type: string, description: Empty for none. }
    Profile: *profile
    Comment:
      type: object
      required: [id, login, text, posted_at]
      properties:
        id: { $ref: "#/components/schemas/PostID" }
        login: { $ref: "#/components/schemas/Login" }
        display_name: *expandedName
        avatar_url: *expandedAvatar
        text: { $ref: "#/components/schemas/Text" }
        posted_at: { type: string, format: date-time }
        visibility: { type: string, enum: [followers], description: Absent if all who see the post see the comment. }
    Notification:
      type: object
      description: What `login` did. A removal or a rejection is a moderator's, and has the caller's own login.
      required: [id, type, login, created_at, read]
      properties:
        id: { $ref: "#/components/schemas/PostID" }
        type: { type: string, enum: [like, repost, comment, mention, reply, subscribe, request, approval, removal, rejection] }
        login: { $ref: "#/components/schemas/Login" }
        display_name: *expandedName
        avatar_url: *expandedAvatar
        post:
          type: object
          description: Absent for `subscribe`, `request` and `approval`.
          required: [login, id]
          properties:
            login: { $ref: "#/components/schemas/Login" }
            id: { $ref: "#/components/schemas/PostID" }
        comment: { type: string, format: uuid, description: "For a comment, a reply, and a mention in either." }
        text: { type: string, maxLength: 2200, description: That comment's. }
        created_at: { type: string, format: date-time }
        read: { type: boolean }
    Image:
      type: object
      required: [url, thumbnail_url, content_type, width, height, alt, blurhash, sizes, details]
      properties:
        url: { type: string }
        thumbnail_url: { type: string }
        content_type: { type: string, enum: [image/jpeg, image/png, image/gif, image/webp] }
        width: { type: integer, minimum: 1 }
        height: { type: integer, minimum: 1 }
        alt: { $ref: "#/components/schemas/Text" }
        blurhash: { type: string }
        video:
          type: object
          description: Only a clip has this. The other fields are then those of its poster.
          required: [url, content_type, seconds, live]
          properties:
            url: { type: string }
            content_type: { type: string, enum: [video/mp4] }
            seconds: { type: number }
            live: { type: boolean, description: "It is a Live or Motion Photo, whose still is what was meant." }
        sizes:
          type: array
          minItems: 1
          description: Smallest first. An animation has only one.
          items:
            type: object
            required: [width, height, url]
            properties:
              width: { type: integer, minimum: 1 }
              height: { type: integer, minimum: 1 }
              url: { type: string }
        details:
          type: object
          description: As far as they are known. Others get none unless the author's profile has photo_details.
          properties:
            taken_at: { type: string, format: date-time }
            camera: { type: string }
            lens: { type: string }
            exposure: { type: string, description: "In seconds, such as 1/250 or 2.5." }
            aperture: { type: number, description: The f-number. }
            iso: { type: integer }
            focal_length: { type: number, description: In millimetres. }
            artist: { type: string }
            copyright: { type: string }
    Relation:
      type: object
      description: How the caller, if there is one, stands to the user.
      required: [subscribed, requested, follows_you, blocked, muted]
      properties:
        subscribed: { type: boolean }
        requested: { type: boolean }
        follows_you: { type: boolean }
        blocked: { type: boolean }
        muted: { type: boolean }
    Report:
      type: object
      required: [id, login, username, post, reason]
      properties:
        id: { $ref: "#/components/schemas/PostID" }
        login: { $ref: "#/components/schemas/Login" }
        username: { $ref: "#/components/schemas/Login" }
        post: { type: string, description: "A post's id, or empty." }
        post_login: { $ref: "#/components/schemas/Login" }
        comment: { $ref: "#/components/schemas/PostID" }
        reason: { type: string, maxLength: 1000 }
        evidence:
          type: object
          description: What was reported, as it was then. Only the admins' list has it.
          required: [display_name, text, images]
          properties:
            display_name: { type: string, description: For a report of a person. }
            text: { type: string, description: "The caption, the comment or the bio." }
            images:
              type: array
              description: A post's thumbnails, or an avatar.
              items:
                type: object
                required: [url, alt]
                properties:
                  url: { type: string }
                  alt: { type: string }
    Role: { type: string, enum: [member, moderator, admin] }
    Album:
      type: object
      required: [id, login, title, shared]
      properties:
        id: { $ref: "#/components/schemas/PostID" }
        login: { $ref: "#/components/schemas/Login" }
        title: { type: string, maxLength: 200 }
        shared: { type: boolean }
    Applicant:
      type: object
      required: [login, reason, applied_at]
      properties:
        login: { $ref: "#/components/schemas/Login" }
        reason: { type: string, maxLength: 1000 }
        applied_at: { type: string, format: date-time }
    Act:
      type: object
      required: [at, login, action, username, detail]
      properties:
        at: { type: string, format: date-time }
        login: { type: string, description: "Who did it, or `key:` and a service key's name." }
        action:
          type: string
          enum: [user.add, user.delete, user.suspend, user.reinstate, user.reset, user.role, avatar.remove, applicant.admit, applicant.decline,
            post.release, post.reject, post.remove, comment.remove, album.remove, report.settle, invite.create, invite.revoke, about.edit, stats.reset,
            domain.block, domain.allow, domain.clear]
        username: { type: string, description: "Whom it concerns, or empty." }
        detail: { type: string, description: "The id of what it concerns, the role that was given, a domain, or empty." }
    About:
      type: object
      properties:
        about: { type: string, maxLength: 10000 }
        rules: { type: string, maxLength: 10000, description: One on each line. }
        contact: { type: string, maxLength: 500 }
    Invite:
      type: object
      required: [id, uses, used, expires_at]
      properties:
        id: { type: string }
        code: { type: string }
        url: { type: string }
        uses: { type: integer }
        used: { type: integer }
        expires_at: { type: string, format: date-time }
    ResetLink:
      type: object
      required: [code, url]
      properties:
        code: { type: string }
        url: { type: string }
    Usage:
      type: object
      required: [posts, bytes, quota]
      properties:
        posts: { type: integer, minimum: 0 }
        bytes: { type: integer, format: int64, minimum: 0 }
        quota: { type: integer, format: int64, minimum: 0, description: 0 is none. }
        by_visibility: { type: object, additionalProperties: { type: integer }, description: How many posts have each visibility. Only their author gets it. }
        trash: { allOf: [{ $ref: "#/components/schemas/Totals" }], description: "Only its owner gets it. Its bytes are among the others, and its posts are not." }
    Totals:
      type: object
      required: [posts, bytes]
      properties:
        posts: { type: integer, minimum: 0 }
        bytes: { type: integer, format: int64, minimum: 0 }
    Problem:
      type: object
      required: [status, title, code, detail]
      properties:
        status: { type: integer }
        title: { type: string }
        detail: { type: string }
        code:
          type: string
          enum:
            - invalid_parameter
            - unauthenticated
            - wrong_password
            - forbidden
            - signup_closed
            - awaiting_approval
            - suspended
            - not_found
            - method_not_allowed
            - login_taken
            - subscription_limit
            - idempotency_conflict
            - import_running
            - too_large
            - quota_exceeded
            - unsupported_format
            - damaged_image
            - rate_limited
            - unknown_login
            - unavailable
            - internal
