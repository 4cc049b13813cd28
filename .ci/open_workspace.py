"""Start the installed workspace on an empty folder, and fetch a page and all that it links to."""

import re
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

fetch = build_opener(ProxyHandler({})).open
line = [sys.executable, "-m", "wayworks", "terminal", "serve", sys.argv[1], "--port", "0"]
with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
    try:
        address = next(found[0] for said in server.stdout if (found := re.search(r"http://[\d.:]+", said)))
        fetch(f"{address}/api/example/terminal", data=b"")
        links = set(re.findall(r'(?:href|src)="(/[^"?]*)"', fetch(f"{address}/forecast").read().decode()))
        assert "/static/main.js" in links
        for link in links:
            assert fetch(address + link).read(), link
    finally:
        server.terminate()
print(f"The workspace serves {len(links)} pages and files.")
