"""The page in the browser, and the Python that answers it.

Python keeps no game: each request holds the start and the moves. `questions` and `searches` answer
the requests, and `server` or `in_browser` connects them to the page.
"""
