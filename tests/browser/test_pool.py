"""A page that is used again tells the next test nothing about the last."""

STATE = """() => [
  history.length, localStorage.length, innerWidth,
  matchMedia("(prefers-color-scheme: dark)").matches, matchMedia("print").matches,
]"""


def test_a_page_comes_back_as_new(pool, sites):
    guide = sites("showcase").roots["http"] + "guide.html"
    with pool.page(viewport={"width": 500, "height": 500}, color_scheme="dark") as used:
        used.goto(guide)
        used.get_by_role("button", name="Use the light theme").click()
        used.goto(guide + "?again")
        used.emulate_media(media="print")
        used.route("**/*", lambda route: route.abort())
        used.context.new_page()
        assert used.evaluate(STATE) == [3, 1, 500, True, True]
    with pool.page() as page:
        page.goto(guide)
        assert page.context.pages == [used]
        assert page.evaluate(STATE) == [2, 0, 1280, False, False]
