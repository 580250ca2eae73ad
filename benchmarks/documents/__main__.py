import argparse
import asyncio
from pathlib import Path

parser = argparse.ArgumentParser(prog="python -m benchmarks.documents")
parser.add_argument("run", choices=["growth", "index", "order", "sums"])
parser.add_argument("--files", type=int, default=10_000)
parser.add_argument("--folder", type=Path, default=Path(), help="of PDFs, for order")
parser.add_argument("--every", type=int, default=10, help="read one page in this many")
options = parser.parse_args()

if options.run == "growth":
    from benchmarks.documents import growth

    growth.main()
elif options.run == "order":
    from benchmarks.documents import order

    order.main(options.folder, options.every)
elif options.run == "sums":
    from benchmarks.documents import sums

    asyncio.run(sums.main())
else:
    from benchmarks.documents import indexing

    asyncio.run(indexing.main(options.files))
