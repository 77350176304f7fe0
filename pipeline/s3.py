"""Two things that Beam's S3 file system lacks."""

from functools import cache
from types import SimpleNamespace
from typing import Any

from apache_beam.io.aws.clients.s3 import boto3_client
from apache_beam.options.pipeline_options import PipelineOptions

from causemine.pipeline.errors import PipelineError, describe


def share_clients() -> None:
    """Beam makes a new session and connection for each operation, which takes longer than tagging a small file."""
    import boto3

    session = SimpleNamespace(client=cache(lambda **settings: boto3.session.Session().client(**settings)))
    boto3_client.boto3 = SimpleNamespace(session=SimpleNamespace(Session=lambda: session))


def check_access(url: str, options: PipelineOptions) -> None:
    """Beam would retry for ten minutes where credentials are missing or the endpoint is wrong."""
    bucket, _, key = url.removeprefix("s3://").partition("/")
    try:
        client: Any = boto3_client.Client(options).client
        client.list_objects_v2(Bucket=bucket, Prefix=key, MaxKeys=1)
    except Exception as error:  # botocore's errors share no narrower class
        raise PipelineError(f"cannot use {url} ({describe(error)}): check the address and the credentials") from None
