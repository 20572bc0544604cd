"""The console in Chromium. Screenshots go to build/screenshots."""

import json
import os
import random
import shutil
import subprocess

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service as Driver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from service import ROOT, Service, wait_until

MARKUP = "<script>document.title='run'</script>"


@pytest.fixture
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = "headless disable-gpu disable-quic disable-background-networking disable-component-update"
    flags += " disable-sync window-size=1280,1000"
    for flag in flags.split() + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument("--" + flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(service=Driver(shutil.which("chromedriver")), options=options) as driver:
        driver.implicitly_wait(20)
        yield driver


def find(browser, selector):
    return browser.find_element(By.CSS_SELECTOR, selector)


def wait_for_text(browser, selector, text):
    wait_until(
        lambda: text
        in browser.execute_script("return document.querySelector(arguments[0])?.textContent ?? ''", selector)
    )


def screenshot(browser, name):
    (ROOT / "build/screenshots").mkdir(exist_ok=True)
    browser.save_screenshot(str(ROOT / f"build/screenshots/{name}.png"))


def write_customers(path, cities):
    rng, lines = random.Random(0), ["customer_id,city,plan,age,churned"]
    for i in range(4000):
        rank = min(int(rng.expovariate(0.2)), len(cities) - 1)
        plan = rng.choice(["bronze", "silver", "gold"])
        lines.append(f"{i},{cities[rank]},{plan},{rng.randint(18, 80)},{int(rng.random() < 0.2 + rank * 7 % 10 / 16)}")
    path.write_text("\n".join(lines))


def suggest(browser, path):
    find(browser, "#target").send_keys("churned", Keys.TAB)
    find(browser, "#file").send_keys(str(path))
    wait_for_text(browser, "#choices", "identifier")


def try_record(browser, record):
    find(browser, "#record").clear()
    find(browser, "#record").send_keys(json.dumps(record), Keys.TAB, Keys.ENTER)


def test_from_a_file_to_drift(browser, tmp_path):
    cities = [
        "Tokyo",
        "Osaka",
        "Seoul",
        "Busan",
        "Lisbon",
        "Oslo",
        "Zürich",
        "Lima",
        "Cairo",
        "Lagos",
        "Delhi",
        "Perth",
        "Quito",
        "Riga",
        "Hanoi",
        "Dakar",
        "Turin",
        "Porto",
    ]
    write_customers(tmp_path / "churn.csv", cities)
    with Service() as service:
        browser.get(f"http://127.0.0.1:{service.port}/")
        suggest(browser, tmp_path / "churn.csv")
        assert find(browser, "progress").get_property("value") == 1
        find(browser, "[aria-label='Encoder for plan']").send_keys("ordinal")
        find(browser, "[aria-label='Options for plan']").send_keys('{"levels": ["bronze", "silver", "gold"]}')
        screenshot(browser, "fit")
        find(browser, "#name").send_keys(Keys.ENTER)
        wait_for_text(browser, "#levels", "Busan")
        features = service.get("/v1/models/churn@1").json()["features"]
        assert [each["encoder"] for each in features] == ["target", "frequency", "ordinal", "passthrough"]

        service.post(
            "/v1/models/churn/transform", (tmp_path / "churn.csv").read_text().replace("Osaka", "Kyoto").encode()
        ).ok()
        try_record(browser, {"city": "Paris", "plan": "gold", "age": 41})
        wait_for_text(browser, "#encoded", "plan3")
        wait_for_text(browser, "#drift", "Paris")
        find(browser, "#alias").send_keys("prod", Keys.ENTER)
        wait_for_text(browser, "#versions", "prod")
        browser.execute_script("scrollTo(0, 0)")
        screenshot(browser, "model")
        assert browser.get_log("browser") == []


def test_key_markup_and_curl(browser, tmp_path):
    name = "it's $(touch x).csv"
    write_customers(tmp_path / name, [MARKUP, "<img src=x>", "it's"])
    with Service(env={"CATENC_API_KEY": "secret"}) as service:
        assert "default-src 'none'" in service.get("/").headers["Content-Security-Policy"]
        browser.get(f"http://127.0.0.1:{service.port}/")
        wait_until(find(browser, "#key").is_displayed)
        find(browser, "#key").send_keys("wrong", Keys.ENTER)
        wait_for_text(browser, "#key-problem", "refused")
        screenshot(browser, "key")
        find(browser, "#key").send_keys("secret", Keys.ENTER)
        suggest(browser, tmp_path / name)

        command = find(browser, "#choices pre").get_property("textContent")
        assert "secret" not in command
        reply = subprocess.run(
            command,
            shell=True,
            cwd=tmp_path,
            env=os.environ | {"CATENC_API_KEY": "secret"},
            capture_output=True,
            check=True,
        )
        assert json.loads(reply.stdout)["rows"] == 4000 and not (tmp_path / "x").exists()

        find(browser, "#fit").send_keys(Keys.ENTER)
        wait_for_text(browser, "#levels", MARKUP)
        try_record(browser, {"city": "<b>new</b>"})
        wait_for_text(browser, "#drift", "<b>new</b>")
        assert browser.execute_script(
            "return [document.title, document.querySelectorAll('main script, main img, main b').length]"
        ) == ["catenc", 0]
