# Turns list.txt into the tables of docs/bugs.md, for make-list. `files` names the folder's cases.

BEGIN {
  # The kinds, worst first. The first two are "wrong code or crashes", and the last is no bug.
  kinds = split("wrong code,crash,runtime,rejected,built-in,edge case,query,error code,advice", kind, ",")
  for (k = 1; k <= kinds; k++)
    rank[kind[k]] = k
  for (i = split(files, file, " "); i; i--)
    exists[substr(file[i], 1, length(file[i]) - length(".cl"))] = 1
}

function refuse(message) {
  print "list.txt: " message >"/dev/stderr"
  status = 1
}

/^(#|$)/ { next }

{
  name = substr($0, 1, index($0, ": ") - 1)
  value = substr($0, length(name) + 3)
  if (name == "driver")
    driver[++drivers] = value
  else if (name == "newest")
    newest[drivers] = value
  else if (name == "note")
    note[drivers] = value
  else if (name == "bug")
    owner[++bugs] = drivers
  else if (name !~ /^(kind|versions|main|cases|evidence|upstream)$/ || !bugs || (bugs, name) in field)
    refuse("line " NR " is no field, or repeats one")
  if (name !~ /^(driver|newest|note)$/)
    field[bugs, name] = value
  if (name == "main")
    has_main[drivers] = 1
}

function is_current(b) {
  return field[b, "main"] == "fails" ||
    index(", " field[b, "versions"] ",", ", " newest[owner[b]] ",") > 0
}

function case_links(b,    names, count, i, links) {
  count = split(field[b, "cases"], names, " ")
  for (i = 1; i <= count; i++)
    links = links (i > 1 ? ", " : "") "[" names[i] "](../seeds/bugs/" names[i] ".cl)"
  return links
}

# An address on GitHub, and then any words, become a link named as in "pocl/pocl#12", and those words.
function upstream_link(b,    words, parts) {
  if (!split(field[b, "upstream"], words, " "))
    return ""
  split(words[1], parts, "/")
  return "[" parts[4] "/" parts[5] "#" parts[7] "](" words[1] ")" \
    substr(field[b, "upstream"], length(words[1]) + 1)
}

function check(    b, names, i, is_listed, name) {
  for (b = 1; b <= bugs; b++) {
    if (!(field[b, "kind"] in rank) || field[b, "versions"] == "" || field[b, "cases"] == "")
      refuse("'" field[b, "bug"] "' needs a known kind, versions and cases")
    if (has_main[owner[b]] && is_current(b) && field[b, "main"] !~ /^(fails|passes)$/)
      refuse("'" field[b, "bug"] "' needs to say whether main fails or passes")
    for (i = split(field[b, "cases"], names, " "); i; i--) {
      is_listed[names[i]] = 1
      if (!(names[i] in exists))
        refuse("there is no case " names[i])
    }
  }
  for (name in exists)
    if (!(name in is_listed))
      refuse("no bug has the case " name)
}

function print_counts(    b, d, k, count, grave, old, all, all_grave, all_old) {
  for (b = 1; b <= bugs; b++) {
    k = rank[field[b, "kind"]]
    if (k == kinds)
      continue
    count[owner[b]] += is_current(b)
    grave[owner[b]] += is_current(b) && k <= 2
    old[owner[b]] += !is_current(b)
  }
  print "\n## Counts\n"
  print "| Driver | Bugs | Of those, wrong code or crashes | Bugs of older versions only |"
  print "|---|---|---|---|"
  for (d = 1; d <= drivers; d++) {
    printf "| %s %s%s | %d | %d | %d |\n", driver[d], newest[d], has_main[d] ? " or main" : "",
      count[d], grave[d], old[d]
    all += count[d]
    all_grave += grave[d]
    all_old += old[d]
  }
  printf "| All | %d | %d | %d |\n", all, all_grave, all_old
}

function print_current(d,    k, b) {
  print "\n## " driver[d] " " newest[d] "\n"
  if (d in note)
    print note[d] "\n"
  print "| Kind | Bug | Versions | " (has_main[d] ? "Main | " : "") "Evidence | Cases | Upstream |"
  print "|---|---|---|---|---|---|" (has_main[d] ? "---|" : "")
  for (k = 1; k <= kinds; k++)
    for (b = 1; b <= bugs; b++)
      if (owner[b] == d && field[b, "kind"] == kind[k] && is_current(b))
        print "| " kind[k] " | " field[b, "bug"] " | " field[b, "versions"] " | " \
          (has_main[d] ? field[b, "main"] " | " : "") field[b, "evidence"] " | " \
          case_links(b) " | " upstream_link(b) " |"
}

function print_old(    d, k, b) {
  print "\n## Older versions only\n"
  print "| Driver | Kind | Bug | Cases |\n|---|---|---|---|"
  for (d = 1; d <= drivers; d++)
    for (k = 1; k <= kinds; k++)
      for (b = 1; b <= bugs; b++)
        if (owner[b] == d && field[b, "kind"] == kind[k] && !is_current(b))
          print "| " driver[d] " " field[b, "versions"] " | " kind[k] " | " field[b, "bug"] \
            (field[b, "evidence"] == "" ? "" : " (" field[b, "evidence"] ")") " | " case_links(b) " |"
}

END {
  check()
  if (status)
    exit status
  print_counts()
  for (d = 1; d <= drivers; d++)
    print_current(d)
  print_old()
}
