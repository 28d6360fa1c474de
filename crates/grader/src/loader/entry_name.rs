//! Parses the name of a download's entry into a student and a file name.

use unicode_normalization::UnicodeNormalization;

use crate::student::{LmsId, Student};

/// Returns the entry's author, and their name for the file, which is empty for a directory.
pub fn parse_entry_name(name: &str, is_directory: bool) -> (Student, String) {
    let parsed =
        parse_moodle_name(name).or_else(|| parse_canvas_name(name).filter(|_| !is_directory));
    let (mut student, file) = parsed.unwrap_or_else(|| {
        let (stem, file) = if is_directory { (name, "") } else { (split_extension(name).0, name) };
        (Student { download_name: stem.to_owned(), ..Student::default() }, file.to_owned())
    });
    student.download_name = student.download_name.nfc().collect();
    (student, file)
}

/// `<name>_<id>_assignsubmission_<plugin>`, optionally followed by `_<file>`.
fn parse_moodle_name(name: &str) -> Option<(Student, String)> {
    let (prefix, rest) = name.split_once("_assignsubmission_")?;
    let file = rest.split_once('_').map_or("", |(_, file)| file).to_owned();
    let name_and_id = prefix.rsplit_once('_').and_then(|(name, id)| Some((name, id.parse().ok()?)));
    // The default group has no id.
    let Some((name, id)) = name_and_id else {
        return Some((Student { download_name: prefix.to_owned(), ..Student::default() }, file));
    };
    let student = Student {
        download_name: if name == "Participant" { prefix } else { name }.to_owned(),
        lms_id: Some(LmsId::Moodle(id)),
        // Moodle before 4.1 requires the last underscore, and later versions accept it.
        upload_path: Some(format!("{prefix}_assignsubmission_file_/feedback.txt")),
        ..Student::default()
    };
    Some((student, file))
}

/// `<name>_[LATE_]<user id>_` or `[LATE_]anon_<id>_`, then `<file id>_<file>`, `text.html` or `link.html`.
fn parse_canvas_name(name: &str) -> Option<(Student, String)> {
    let parts: Vec<&str> = name.split('_').collect();
    (1..parts.len()).find_map(|id_index| {
        let (late_markers, words): (Vec<&str>, Vec<&str>) =
            parts[..id_index].iter().partition(|word| **word == "LATE");
        let id = parts[id_index];
        let (download_name, lms_id) = match words[..] {
            ["anon"] => (format!("anon_{id}"), LmsId::CanvasAnonymous(id.to_owned())),
            _ => (words.join("_"), LmsId::Canvas(id.parse().ok()?)),
        };
        let (file, upload_path) = match &parts[id_index + 1..] {
            [page @ ("text.html" | "link.html")] => ((*page).to_owned(), None),
            [file_id, file @ ..] if file_id.parse::<u64>().is_ok() && !file.is_empty() => {
                (strip_resubmission_suffix(&file.join("_")), Some(name.to_owned()))
            }
            _ => return None,
        };
        let (lms_id, late) = (Some(lms_id), !late_markers.is_empty());
        Some((Student { download_name, lms_id, late, upload_path, ..Student::default() }, file))
    })
}

/// Canvas renames a second `ring.rs` to `ring-1.rs`, where `mod ring;` would not find it.
fn strip_resubmission_suffix(file: &str) -> String {
    match file.strip_suffix(".rs").and_then(|stem| stem.rsplit_once('-')) {
        Some((stem, count)) if stem != "stage" && count.parse::<u8>().is_ok() => {
            format!("{stem}.rs")
        }
        _ => file.to_owned(),
    }
}

/// Returns a file's stem, and its extension in lower case. `tar.gz` and `rs.txt` are one extension.
pub fn split_extension(path: &str) -> (&str, String) {
    let name = path.rsplit('/').next().unwrap_or(path);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let extension = extension.to_lowercase();
    let Some((shorter_stem, inner)) = stem.rsplit_once('.') else { return (stem, extension) };
    // Canvas renames a second `work.tar.gz` to `work.tar-1.gz`.
    match (inner.to_lowercase().split('-').next(), extension.as_str()) {
        (Some(inner @ "tar"), _) | (Some(inner @ "rs"), "txt") => {
            (shorter_stem, format!("{inner}.{extension}"))
        }
        _ => (stem, extension),
    }
}

/// Returns true for the metadata files of operating systems, editors and git.
pub fn is_ignored_file(name: &str) -> bool {
    name.starts_with('.') || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&name)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::LmsId::{Canvas, CanvasAnonymous, Moodle};
    use super::*;

    #[rstest]
    #[case("s.01.rs", "s.01", None, "s.01.rs")]
    #[case("s_01.TAR.GZ", "s_01", None, "s_01.TAR.GZ")]
    #[case("s.rs.txt", "s", None, "s.rs.txt")]
    #[case("Zoe\u{308}", "Zoë", None, "")]
    #[case("one_71_9001_lib.rs", "one", Some(Canvas(71)), "lib.rs")]
    #[case("one_LATE_71_9001_my_ring-2.rs", "one", Some(Canvas(71)), "my_ring.rs")]
    #[case("one_71_9001_stage-3.rs", "one", Some(Canvas(71)), "stage-3.rs")]
    #[case("team_a_71_9001_1_2_x.zip", "team_a", Some(Canvas(71)), "1_2_x.zip")]
    #[case("anon_aB3xZ_9001_lib.rs", "anon_aB3xZ", Some(CanvasAnonymous("aB3xZ".into())), "lib.rs")]
    #[case("LATE_anon_12345_9_a.rs", "anon_12345", Some(CanvasAnonymous("12345".into())), "a.rs")]
    #[case("one_71_link.html", "one", Some(Canvas(71)), "link.html")]
    #[case("No One_5_assignsubmission_file_my_lib.rs", "No One", Some(Moodle(5)), "my_lib.rs")]
    #[case("No One_5_assignsubmission_file_", "No One", Some(Moodle(5)), "")]
    #[case("Participant_5_assignsubmission_onlinetext", "Participant_5", Some(Moodle(5)), "")]
    #[case("Default group_assignsubmission_file_a.rs", "Default group", None, "a.rs")]
    fn parses_student_and_file_name(
        #[case] name: &str,
        #[case] download_name: String,
        #[case] lms_id: Option<LmsId>,
        #[case] expected_file: String,
    ) {
        let (student, file) = parse_entry_name(name, expected_file.is_empty());
        assert_eq!(
            (student.download_name, student.lms_id, student.late, file),
            (download_name, lms_id, name.contains("LATE"), expected_file)
        );
    }
}
