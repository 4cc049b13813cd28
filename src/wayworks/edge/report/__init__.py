"""For each result, a module with its `title`, its `headlines` and its `page`."""

from functools import partial

from wayworks.common.report.result_page import render_result

result_page = partial(render_result, __name__)
