# Makes the table of bench/targets from a list of the figures that bench/rows/rows.sh describes.

def three_digits:
    if . == 0 then 0
    else pow(10; [2 - (fabs | log10 | floor), 0] | max) as $scale | . * $scale | round / $scale
    end;

def amount($unit): "\(three_digits) \($unit)";

def judged: if .base then .ours / .base else .ours end;

def target:
    .unit as $unit
    | if .at_most == null then ""
      elif .base then "≤ \(.at_most | three_digits)"
      else "≤ \(.at_most | amount($unit))"
      end;

def verdict: if .at_most == null then "" elif judged <= .at_most then "yes" else "**no**" end;

def cells:
    .unit as $unit
    | if .skipped then [.work, "", .skipped, "", "", "not measured"]
      elif .base then
          [.work, (.ours | amount($unit)), "\(.against): \(.base | amount($unit))",
           (judged | three_digits | tostring), target, verdict]
      else [.work, (.ours | amount($unit)), .against // "", "", target, verdict]
      end;

[["Work", "Yonder", "Peer or base", "Ratio", "Target", "Met"], [range(6) | "---"]] + map(cells)
| .[]
| "| \(join(" | ")) |"
