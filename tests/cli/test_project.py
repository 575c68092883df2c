import json

import openapi_spec_validator
import pytest

import check_layers
import field_reference
from harness.programs import APISERVER, ROOT, helio


def test_the_field_reference_matches_the_crds():
    page = field_reference.page(json.loads(helio("crds", "-o", "json").stdout))
    assert (ROOT / "docs/fields.md").read_text() == page, f"regenerate it: {field_reference.COMMAND}"


@pytest.mark.parametrize(
    ("folder", "line", "allowed"),
    [
        ("plan", '#include "base/json.h"', True),
        ("plan", '#include "kube/api.h"', False),
        ("kube", '#include "model/job/job.h"', False),
        ("run/local", '#include "render/pod/pod.h"', False),
        ("run", '#include "run/local/cluster.h"', False),
        ("render", "#include <fstream>", False),
        ("plan", "auto now = std::chrono::system_clock::now();", False),
        ("net", "#include <boost/beast/http.hpp>", True),
        ("ray", "#include <boost/beast/http.hpp>", False),
        ("kube", '#include "net/internal/stream.h"', False),
        ("os", "#include <sys/prctl.h>", False),
        ("net", "set_option(IPPROTO_TCP, TCP_KEEPIDLE, 30);", False),
        ("run/local", "if (ready() && co_await job()) return;", False),
        ("run/local", "co_await race(ready() ? job() : idle(), signal());", False),
        ("run/local", "if (ready()) co_await job();", True),
    ],
)
def test_the_layer_check_tells_right_from_wrong(folder, line, allowed):
    assert (check_layers.fault_in(line, folder) == "") == allowed


def test_render_shows_the_identities_in_the_tpu_example():
    objects = json.loads(helio("render", "-o", "json", ROOT / "examples/tpu-slices.yaml").stdout)["items"]
    assert [one["spec"].get("hostname") for one in objects[-4:]] == [f"tpu-0-{host}" for host in range(4)]


def test_the_published_openapi_document_is_the_servers_and_is_valid():
    published = (ROOT / "proto/openapi.json").read_text()
    assert published == helio("--openapi", program=APISERVER).stdout, (
        "regenerate it: helio-apiserver --openapi"
    )
    openapi_spec_validator.validate(json.loads(published))
