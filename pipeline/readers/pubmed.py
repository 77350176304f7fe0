"""PubMed's XML: a citation's title and abstract."""

import re
from collections.abc import Iterator

from causemine.pipeline.documents import Document
from causemine.pipeline.readers.source import Source
from causemine.pipeline.readers.xml_records import text_of, xml_records


def read_pubmed(source: Source) -> Iterator[Document]:
    for position, record in enumerate(xml_records(source, "PubmedArticle", "PubmedBookArticle"), 1):
        pmid = text_of(record.find("*/PMID"))
        titles = (text_of(record.find(f".//{tag}")) for tag in ("ArticleTitle", "BookTitle", "VernacularTitle"))
        title = next(filter(None, titles), "")
        abstract = [text_of(part) for part in record.iterfind(".//Abstract/AbstractText")]
        published = record.find(".//PubDate")
        year = None if published is None else re.search(r"\d{4}", text_of(published))
        meta = {
            "pmid": pmid,
            "year": year[0] if year else None,
            "journal": text_of(record.find("*/Article/Journal/Title")),
            "doi": text_of(record.find("*/ArticleIdList/ArticleId[@IdType='doi']")),
        }
        url = f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/" if pmid else None
        text = "\n\n".join(filter(None, [title, *abstract]))
        yield Document(position, pmid or str(position), text, title or None, url, meta)
