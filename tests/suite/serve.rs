//! The workbench's server, spoken to over HTTP. `tests/browser` covers its page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Folder, MINE};

const DIG: &str = "# Down the mine\ntrials = 500\n\n[Strategies.dig]\nsteps = [\"mine.dig\"] # all year\n";
const JSON: &str = "Content-Type: application/json\r\n";

/// A server of the folder `served`, which has a rulebook beside it that is out of bounds.
struct Served {
    folder: Folder,
    process: Child,
    address: String,
    token: String,
}

impl Served {
    fn new(flags: &[&str]) -> Self {
        Self::started(|command, _| _ = command.arg("--no-open").args(flags))
    }

    fn started(prepare: impl FnOnce(&mut Command, &Folder)) -> Self {
        let folder = Folder::new().with("served/mine.md", MINE).with("served/dig.toml", DIG).with("private.md", MINE);
        let mut command = folder.command(&["serve", "served", "--port", "0"]);
        prepare(&mut command, &folder);
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let address = line.split('/').nth(2).unwrap().to_owned();
        let token = line.split_once("/?token=").unwrap().1.to_owned();
        Self { folder, process, address, token }
    }

    fn posting(&self, route: &str) -> String {
        format!("POST /api/{route}?token={}", self.token)
    }

    fn begin(&self, request: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        // A server can refuse a body before it has all been sent.
        write!(stream, "{request} HTTP/1.0\r\n{headers}Content-Length: {}\r\n\r\n{body}", body.len()).ok();
        stream
    }

    /// The status, the headers and the body.
    fn exchange(&self, request: &str, headers: &str, body: &str) -> (u16, String, String) {
        let mut bytes = Vec::new();
        self.begin(request, headers, body).read_to_end(&mut bytes).ok();
        let reply = String::from_utf8_lossy(&bytes);
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        (head[9..12].parse().unwrap(), head.to_owned(), body.to_owned())
    }

    fn host(&self) -> String {
        format!("Host: {}\r\n", self.address)
    }

    fn post(&self, route: &str, body: Value) -> (u16, String) {
        let (status, _, body) = self.exchange(&self.posting(route), &(self.host() + JSON), &body.to_string());
        (status, body)
    }

    #[track_caller]
    fn answer(&self, route: &str, body: Value) -> Value {
        let (status, body) = self.post(route, body);
        assert_eq!(status, 200, "{body}");
        serde_json::from_str(&body).unwrap()
    }

    #[track_caller]
    fn refuses(&self, route: &str, body: Value, reason: &str) {
        let (status, body) = self.post(route, body);
        assert!(status == 400 && body.contains(reason), "{status} {body}");
    }

    #[track_caller]
    fn keeps_from(&self, name: &str, reason: &str) {
        self.refuses("open", json!({ "name": name }), reason);
        self.refuses("save", json!({ "name": name, "text": DIG }), reason);
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

fn running(scenario: &str, format: &str) -> Value {
    let request = json!({ "ask": "run", "of": "draft.toml" });
    json!({ "job": "ask", "request": request, "format": format, "drafts": { "draft.toml": scenario } })
}

fn endless() -> Value {
    running(&DIG.replace("500", "1000000000000"), "json")
}

#[test]
fn the_page_is_served_on_the_loopback_address_under_a_strict_policy() {
    let served = Served::new(&[]);
    assert!(served.address.starts_with("127.0.0.1:"), "{}", served.address);
    let (status, head, page) = served.exchange("GET /", &served.host(), "");
    assert!(status == 200 && page.contains("<title>downtime</title>"));
    assert!(
        head.contains("content-security-policy: default-src 'none'; script-src 'self';") && !head.contains("unsafe")
    );
    for path in ["/mine.md", "/../private.md", "/../server.rs"] {
        assert_eq!(served.exchange(&format!("GET {path}"), &served.host(), "").0, 404, "{path}");
    }
}

#[test]
fn a_foreign_host_or_origin_is_refused() {
    let served = Served::new(&[]);
    let status = |headers: String| served.exchange(&served.posting("welcome"), &(headers + JSON), "{}").0;
    let from = |origin: &str| format!("{}Origin: {origin}\r\n", served.host());
    assert_eq!(status(from(&format!("http://{}", served.address))), 200);
    assert_eq!(status(served.host().replace("127.0.0.1", "localhost")), 200);
    let foreign_host = served.host().replace("127.0.0.1", "example.test");
    for headers in [String::new(), foreign_host, from("http://example.test"), from("null"), from("http://127.0.0.1:1")]
    {
        assert_eq!(status(headers.clone()), 403, "{headers}");
    }
}

#[test]
fn nothing_is_read_or_written_without_this_servers_token() {
    let (served, other) = (Served::new(&[]), Served::new(&[]));
    assert_eq!(served.token.len(), 32);
    let body = json!({ "name": "new.md", "text": MINE }).to_string();
    for query in ["", "?token=", &format!("?token={}", &served.token[..31]), &format!("?token={}", other.token)] {
        for route in ["token", "welcome", "example", "builtin", "open", "save", "edit", "work"] {
            let (status, ..) = served.exchange(&format!("POST /api/{route}{query}"), &(served.host() + JSON), &body);
            assert_eq!(status, 401, "{route}{query}");
        }
    }
    assert!(!served.folder.path("served/new.md").exists());
    let (_, head, page) = served.exchange(&format!("GET /?token={}", served.token), &served.host(), "");
    assert!(!head.contains("set-cookie") && !page.contains(&served.token));
}

#[cfg(target_os = "linux")]
#[test]
fn the_browser_gets_the_token_in_a_private_file_that_goes_once_it_is_used() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    // `echo` stands in for the program that opens a browser.
    let served = Served::started(|command, folder| {
        std::fs::create_dir(folder.path("temporary")).unwrap();
        symlink("/bin/echo", folder.path("xdg-open")).unwrap();
        command.env("PATH", folder.path("")).env("TMPDIR", folder.path("temporary"));
    });
    // The server answers only after it has opened the browser.
    served.exchange("GET /", &served.host(), "");
    let file = served.folder.path("temporary").read_dir().unwrap().next().unwrap().unwrap().path();
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(!file.to_string_lossy().contains(&served.token));
    let redirect = format!("url=http://{}/?token={}", served.address, served.token);
    assert!(std::fs::read_to_string(&file).unwrap().contains(&redirect));
    served.answer("welcome", json!({}));
    assert!(!file.exists());
}

#[test]
fn a_request_past_the_size_limit_is_refused() {
    let served = Served::new(&[]);
    assert_eq!(served.post("save", json!({ "name": "big.md", "text": "x".repeat(12_000_000) })).0, 413);
    assert!(!served.folder.path("served/big.md").exists());
}

#[test]
fn nothing_outside_the_folder_is_read_or_written() {
    let served = Served::new(&[]);
    for name in ["../private.md", "inner/../../private.md", served.folder.path("private.md").to_str().unwrap()] {
        served.keeps_from(name, "is outside the folder");
        let scenario = format!("rulebooks = [{}]\n{DIG}", json!(name));
        served.refuses("work", running(&scenario, "json"), "is outside the folder");
    }
    let imported = format!("{DIG}[characters.vex]\nfoundry = \"../vex.json\"\n");
    served.refuses("work", running(&imported, "json"), "is outside the folder");
    let mut writing = running(DIG, "json");
    writing["request"]["report"] = "../out.html".into();
    served.refuses("work", writing, "takes no key called `report`");
    assert_eq!(served.folder.read("private.md"), MINE);
    assert_eq!(served.answer("open", json!({ "name": "inner/../mine.md" }))["text"], MINE);
}

#[cfg(unix)]
#[test]
fn links_are_not_followed() {
    let served = Served::new(&[]);
    for (link, target) in [("link.md", "../private.md"), ("up", ".."), ("loose.toml", "../new.toml")] {
        std::os::unix::fs::symlink(target, served.folder.path("served").join(link)).unwrap();
    }
    for name in ["link.md", "up/private.md", "up/new.toml", "loose.toml"] {
        served.keeps_from(name, "goes through a link");
    }
    served.refuses("work", running(&format!("rulebooks = [\"link.md\"]\n{DIG}"), "json"), "through a link");
    assert_eq!(served.answer("welcome", json!({}))["files"].as_array().unwrap().len(), 2);
    assert!(!served.folder.path("new.toml").exists());
}

#[test]
fn only_rulebooks_scenarios_and_characters_are_open_to_the_page() {
    let served = Served::new(&[]);
    for name in ["notes.txt", "settings.toml", "package.json", ".hidden.md"] {
        std::fs::write(served.folder.path("served").join(name), "x = 1").unwrap();
    }
    served.keeps_from("notes.txt", "is not a rulebook, a scenario or a character");
    served.keeps_from("settings.toml", "is not a scenario");
    served.keeps_from("package.json", "is not a character");
    served.keeps_from(".hidden.md", "is hidden");
    let listed = json!([{ "path": "dig.toml", "kind": "scenario" }, { "path": "mine.md", "kind": "rulebook" }]);
    assert_eq!(served.answer("welcome", json!({}))["files"], listed);
}

#[test]
fn a_save_replaces_the_file_whole_and_keeps_its_line_ends() {
    let served = Served::new(&[]);
    let path = served.folder.path("served/mine.md");
    std::fs::write(&path, "# Old\r\n").unwrap();
    // Writing in place would show through this other name for the old file.
    std::fs::hard_link(&path, served.folder.path("old.md")).unwrap();
    let version = &served.answer("open", json!({ "name": "mine.md" }))["version"];
    let saved = served.answer("save", json!({ "name": "mine.md", "text": "# New\n", "version": version }));
    assert_eq!([served.folder.read("served/mine.md"), served.folder.read("old.md")], ["# New\r\n", "# Old\r\n"]);
    assert_eq!(saved["version"], served.answer("open", json!({ "name": "mine.md" }))["version"]);
    assert_eq!(std::fs::read_dir(served.folder.path("served")).unwrap().count(), 2);
}

#[test]
fn a_change_made_on_disk_meanwhile_is_never_overwritten() {
    let served = Served::new(&[]);
    let seen = served.answer("open", json!({ "name": "mine.md" }))["version"].clone();
    std::fs::write(served.folder.path("served/mine.md"), "# Theirs\n").unwrap();
    for version in [seen, Value::Null] {
        let reply = served.answer("save", json!({ "name": "mine.md", "text": "# Mine\n", "version": version }));
        assert_eq!(reply["disk"]["text"], "# Theirs\n");
    }
    assert_eq!(served.folder.read("served/mine.md"), "# Theirs\n");
}

#[test]
fn a_runaway_request_is_stopped_and_the_server_goes_on() {
    let served = Served::new(&["--time-limit", "1"]);
    served.refuses("work", endless(), "this was stopped after 1 s");
    assert_eq!(served.answer("open", json!({ "name": "dig.toml" }))["text"], DIG);
}

#[test]
fn requests_that_the_page_abandons_give_up_their_turns() {
    let served = Served::new(&["--time-limit", "3600"]);
    let abandoned =
        [(); 5].map(|()| served.begin(&served.posting("work"), &(served.host() + JSON), &endless().to_string()));
    served.answer("welcome", json!({}));
    drop(abandoned);
    assert_eq!(served.answer("work", running(DIG, "json"))["cases"][0]["trials"], 500);
}

#[test]
fn the_form_keeps_comments_and_the_command_line_gives_its_numbers() {
    let served = Served::new(&[]);
    let changes = json!([
        { "path": ["strategies", "dig", "steps", 0, "with", "seam"], "value": "rich_vein" },
        { "path": ["rulings", "mine", "upkeep"], "value": "2 gp" },
        { "path": ["trials"], "value": 600 },
    ]);
    let edited = served.answer("edit", json!({ "text": DIG, "changes": changes }));
    let text = edited["text"].as_str().unwrap();
    assert_eq!(
        text,
        "# Down the mine\ntrials = 600\n\n[Strategies.dig]\n\
         steps = [{ do = \"mine.dig\", with = { seam = \"rich_vein\" } }] # all year\n\n[rulings.mine]\nupkeep = \"2 gp\"\n"
    );
    served.answer("save", json!({ "name": "rich.toml", "text": text }));
    let typed = served.folder.run(&["run", "served/rich.toml", "--json"]).json();
    let shown = served.answer("work", running(text, "json"));
    for figure in ["gold", "days", "tallies"] {
        assert_eq!(shown["cases"][0][figure], typed["cases"][0][figure]);
    }
}

#[test]
fn options_and_rulings_become_menus_and_sliders() {
    let form = &Served::new(&[]).answer("work", json!({ "job": "form", "scenario": "dig.toml" }))["form"];
    assert_eq!(form["strategies"][0]["steps"][0]["options"][0]["choices"], json!(["thin", "rich_vein"]));
    let upkeep = &form["rulings"]["mine"][0];
    let stops = upkeep["stops"].as_array().unwrap();
    assert_eq!([&upkeep["value"], &stops[0], &stops[1], stops.last().unwrap()], ["1 gp", "5 sp", "55 cp", "2 gp"]);
}

#[test]
fn every_report_format_comes_back_as_one_file() {
    let served = Served::new(&[]);
    let marks = [
        ("html", "<!doctype html>"),
        ("pdf", "%PDF"),
        ("markdown", "data:image/svg+xml;base64,"),
        ("homebrewery", "\\page"),
        ("csv", "strategy"),
        ("parquet", "PAR1"),
    ];
    for (format, mark) in marks {
        let (status, file) = served.post("work", running(DIG, format));
        assert!(status == 200 && file.contains(mark) && !file.contains("report-charts/"), "{format}");
    }
}

#[test]
fn a_quick_look_puts_a_pinned_rulebook_and_its_unsaved_edit_on_one_chart() {
    let (before, drafts) = (json!({ "mine.md": MINE }), json!({ "mine.md": MINE.replace("10 gp", "900 gp") }));
    let glance = json!({ "job": "glance", "scenario": "dig.toml", "before": before, "drafts": drafts });
    let (status, reply) = Served::new(&[]).post("work", glance);
    let reply: Value = serde_json::from_str(&reply).unwrap();
    let html = reply["html"].as_str().unwrap();
    assert_eq!((status, html.matches("<figure>").count()), (200, 1), "{html}");
    let chart = html.split_once("<figure>").unwrap().1;
    assert!(["Before", "After"].iter().all(|label| chart.lines().any(|line| line == *label)), "{chart}");
    assert!(html.contains("The pay rises, and no verdict flips."), "{html}");
}

#[test]
fn a_pinned_report_says_which_verdict_an_edit_flipped() {
    let (before, drafts) =
        (json!({ "mine.md": MINE }), json!({ "mine.md": MINE.replace("upkeep = 1 gp", "upkeep = 20 gp") }));
    let job =
        json!({ "job": "pinned", "format": "markdown", "scenario": "dig.toml", "before": before, "drafts": drafts });
    let (_, report) = Served::new(&[]).post("work", job);
    for words in ["Upkeep went from 1 gp to 20 gp.", "was that it earns money, and is now that it loses money."] {
        assert!(report.contains(words), "{report}");
    }
}

#[test]
fn the_page_is_told_of_a_mistake_in_its_own_terms() {
    let served = Served::new(&[]);
    for (request, cure) in [
        (json!({ "ask": "best", "of": "dig.toml", "max_risk": "200%" }), "from 0% to 100%"),
        (json!({ "ask": "tune", "of": "dig.toml", "vary": "upkeep", "target": "" }), "set “Target”"),
        (json!({ "ask": "trace", "of": "dig.toml", "seed": "first" }), "write a whole number"),
    ] {
        let (status, reply) = served.post("work", json!({ "job": "ask", "request": request, "format": "fragment" }));
        assert!(status == 400 && reply.contains(cure) && !reply.contains("--"), "{status} {reply}");
    }
}

#[test]
fn an_audit_and_a_comparison_follow_those_rulings_of_the_open_scenario_that_they_can() {
    let served = Served::new(&[]);
    let scenario = format!("{DIG}[rulings]\nmine.upkeep = '2 gp'\ngame_master.fish_price = '5 cp'\n");
    for ask in ["audit", "compare"] {
        let request = json!({ "ask": ask, "of": "mine.md", "trials": 50 });
        let job = json!({
            "job": "ask", "request": request, "format": "json", "scenario": "dig.toml", "drafts": { "dig.toml": scenario },
        });
        let mut typed = served.folder.command(&[ask, "mine.md", "--trials=50", "--ruling=mine.upkeep=2 gp", "--json"]);
        let typed = typed.current_dir(served.folder.path("served")).output().unwrap().stdout;
        assert_eq!(served.answer("work", job), serde_json::from_slice::<Value>(&typed).unwrap(), "{ask}");
    }
}

#[test]
fn a_scenario_with_a_rulebook_and_no_strategies_is_unbuilt_and_no_error() {
    let served = Served::new(&[]);
    let form = |scenario: &str| {
        let drafts = json!({ "inns.toml": scenario, "inns.md": "# Inns\n\nRest." });
        served.answer("work", json!({ "job": "form", "scenario": "inns.toml", "drafts": drafts }))
    };
    let (listing, empty) = (form("rulebooks = ['inns.md']"), form("title = 'Inns'"));
    assert_eq!((&listing["unbuilt"], &listing["problems"]), (&json!(true), &json!([])));
    assert_eq!(empty["problems"][0]["message"], "this scenario has no strategies");
}

#[test]
fn a_scenario_follows_a_renamed_activity_and_keeps_any_name_that_a_target_uses() {
    let served = Served::new(&[]);
    let followed = |scenario: &str, known: &[&str]| {
        let drafts = json!({ "odd.toml": scenario, "odd.md": "```downtime\nactivity mop: spend 1 day\n```" });
        let job = json!({ "job": "form", "scenario": "odd.toml", "known": { "odd": known }, "drafts": drafts });
        served.answer("work", job)["followed"].take()
    };
    let plain =
        "# Mine\n[strategies.sweep]\nsteps = [\"odd.sweep\"] # daily\n\n[strategies.dig]\nsteps = \"mine.dig\"\n";
    assert_eq!(followed(plain, &["sweep"]), plain.replace("s.sweep", "s.Mop").replace("odd.sweep", "odd.mop"));
    let aimed = format!("{plain}[[targets]]\nstrategy = \"sweep\"\n");
    assert_eq!(followed(&aimed, &["sweep"]), aimed.replace("odd.sweep", "odd.mop"));
    // Taking an activity out is not renaming it.
    assert_eq!(followed(plain, &["sweep", "mop"]), Value::Null);
}

#[test]
fn a_half_written_rulebook_offers_the_words_that_fit_each_place() {
    let served = Served::new(&[]);
    let text = "##### Nets\n| Net | Daily haul |\n|--|--|\n| Seine | 2 gp |\n\n```downtime\nactivity trawl\n  \
                option crew = 2\n  row = nets[seine]\n  earn (\n```";
    let offers = |before: &str| {
        let drafts = json!({ "sea.md": text });
        let job = json!({ "job": "complete", "file": "sea.md", "line": 10, "before": before, "drafts": drafts });
        served.answer("work", job).as_object().unwrap().keys().cloned().collect::<Vec<_>>()
    };
    for before in ["  earn row.", "  earn nets[best(a)[1]]."] {
        assert_eq!(offers(before), ["net", "daily_haul"]);
    }
    assert_eq!([&offers("")[0], &offers("  if x: ")[0], &offers("  x = nets[")[0]], ["activity", "spend", "seine"]);
    let values = offers("  earn ");
    assert!(["row", "crew", "nets", "stealth", "round_up"].iter().all(|word| values.contains(&word.to_string())));
    assert!(!values.contains(&"spend".to_owned()));
}

#[test]
fn every_recipe_of_the_cookbook_is_on_offer() {
    let recipes = Served::new(&[]).answer("work", json!({ "job": "recipes" }));
    let titles = include_str!("../../docs/cookbook.md").lines().filter_map(|line| line.strip_prefix("## "));
    assert_eq!(Vec::from_iter(recipes.as_array().unwrap().iter().map(|it| &it["title"])), Vec::from_iter(titles));
}

#[test]
fn a_report_on_the_page_gives_its_advice_without_flags() {
    let job =
        json!({ "job": "ask", "request": { "ask": "trace", "of": "dig.toml", "lines": 3 }, "format": "fragment" });
    let (status, html) = Served::new(&[]).post("work", job);
    assert!(status == 200 && html.contains("The trial goes on") && !html.contains("<code>--"), "{html}");
}

#[test]
fn files_are_listed_three_levels_deep_and_shallowest_first() {
    let served = Served::new(&[]);
    for name in ["a/b/c/too_deep.md", "a/b/third.md", "a/second.md", "a/second.toml", ".git/hidden.md"] {
        let path = served.folder.path("served").join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, if name.ends_with("md") { MINE } else { DIG }).unwrap();
    }
    let files = served.answer("welcome", json!({}))["files"].take();
    let paths: Vec<_> = files.as_array().unwrap().iter().map(|file| &file["path"]).collect();
    assert_eq!(paths, ["dig.toml", "mine.md", "a/second.md", "a/second.toml", "a/b/third.md"]);
    let neighbours = served.answer("work", json!({ "job": "form", "scenario": "a/second.toml" }))["neighbours"].take();
    assert_eq!((neighbours.as_array().unwrap().len(), &neighbours[0]["name"]), (1, &json!("second")));
}
