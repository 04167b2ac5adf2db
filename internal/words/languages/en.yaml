# The source is in English, so this file has only the texts that need a singular.
name: English

texts:
  "%d comments":
    one: "%d comment"
    other: "%d comments"
  "%d days":
    one: "%d day"
    other: "%d days"
  "%d days ago":
    one: "%d day ago"
    other: "%d days ago"
  "%d hours":
    one: "%d hour"
    other: "%d hours"
  "%d hours ago":
    one: "%d hour ago"
    other: "%d hours ago"
  "%d hours from now":
    one: "%d hour from now"
    other: "%d hours from now"
  "%d likes":
    one: "%d like"
    other: "%d likes"
  "%d minutes":
    one: "%d minute"
    other: "%d minutes"
  "%d minutes ago":
    one: "%d minute ago"
    other: "%d minutes ago"
  "%d minutes from now":
    one: "%d minute from now"
    other: "%d minutes from now"
  "%d people":
    one: "%d person"
    other: "%d people"
  "%d posts":
    one: "%d post"
    other: "%d posts"
  "%d posts can be seen by you alone.":
    one: "%d post can be seen by you alone."
    other: "%d posts can be seen by you alone."
  "%d posts will become visible to anyone":
    one: "%d post will become visible to anyone"
    other: "%d posts will become visible to anyone"
  "%d posts will become visible to every member":
    one: "%d post will become visible to every member"
    other: "%d posts will become visible to every member"
  "%d posts, imported %s.":
    one: "%d post, imported %s."
    other: "%d posts, imported %s."
  "%d seconds":
    one: "%d second"
    other: "%d seconds"
  "%d weeks":
    one: "%d week"
    other: "%d weeks"
  "%d years ago":
    one: "%d year ago"
    other: "%d years ago"
  "<b>%d</b> Followers":
    one: "<b>%d</b> Follower"
    other: "<b>%d</b> Followers"
  "<b>%d</b> Posts":
    one: "<b>%d</b> Post"
    other: "<b>%d</b> Posts"
  "<b>%d</b> Requests":
    one: "<b>%d</b> Request"
    other: "<b>%d</b> Requests"
  "<b>%d</b> Subscriptions":
    one: "<b>%d</b> Subscription"
    other: "<b>%d</b> Subscriptions"
  "Its %d posts will be deleted, with any edits, likes and comments. You can import the archive again.":
    one: "Its %d post will be deleted, with any edits, likes and comments. You can import the archive again."
    other: "Its %d posts will be deleted, with any edits, likes and comments. You can import the archive again."
  "Nobody else will see it any more. For %d days you can bring it back from the trash, under Settings.":
    one: "Nobody else will see it any more. For %d day you can bring it back from the trash, under Settings."
    other: "Nobody else will see it any more. For %d days you can bring it back from the trash, under Settings."
  "Only you can see %d posts so far.":
    one: "Only you can see %d post so far."
    other: "Only you can see %d posts so far."
  "Only you see these. Each is kept for %d days, unless its room is needed sooner.":
    one: "Only you see these. Each is kept for %d day, unless its room is needed sooner."
    other: "Only you see these. Each is kept for %d days, unless its room is needed sooner."
  "and %d others asked to subscribe to you":
    one: "and %d other asked to subscribe to you"
    other: "and %d others asked to subscribe to you"
  "and %d others liked your post":
    one: "and %d other liked your post"
    other: "and %d others liked your post"
  "and %d others subscribed to you":
    one: "and %d other subscribed to you"
    other: "and %d others subscribed to you"

scripts:
  "%d new posts":
    one: "%d new post"
    other: "%d new posts"
