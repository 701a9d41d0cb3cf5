- name: what PyYAML takes and go-yaml does not
  userData: "#cloud-config\nfinal_message: \"a\\/b \\ud83d\\ude00\"\nwrite_files:\n  - path: /Makefile # a\ttab\n    content: |\n      \tinstall a\n"
- {name: text that go-yaml takes for a number or a boolean, userData: "#cloud-config\nruncmd: [1e3, 0o7, n]\n"}
- name: a tab in a plain command
  userData: "#cloud-config\nruncmd:\n  - echo /dev/xvdb\n    /data\txfs\n"
  want: ['lt mandatory: line 4: it is not valid YAML: a tab stands outside quotes; cloud-init will ignore all of it']
- {name: a tag of CloudFormation's, userData: "#cloud-config\nhostname: !Ref Name\n", want: ['lt mandatory: line 2: it is not valid YAML: cloud-init cannot read the tag !Ref']}
- {name: a lone equals sign, userData: "#cloud-config\nruncmd:\n  - [test, a, =, b]\n", want: ['lt mandatory: line 3: it is not valid YAML: = by itself']}
- {name: bytes that are cut short, userData: "#cloud-config\na: !!binary YQ\n", want: ['lt advisory: does not fit its tag !!binary']}
- {name: an anchor twice, userData: "#cloud-config\na: &x 1\nb: &x 2\n", want: ['lt mandatory: line 3: it is not valid YAML: the anchor &x is defined twice']}
- {name: a date that is none, userData: "#cloud-config\nexpires: 2031-02-30\n", want: ['lt mandatory: has the form of a date']}
- {name: an escaped apostrophe, userData: "#cloud-config\nfinal_message: \"it\\'s up\"\n", want: ['lt mandatory: remove the backslash']}
- {name: a colon that ends a word in brackets, userData: "#cloud-config\nruncmd:\n  - [chown, app:, /srv]\n", want: ['lt advisory: a word of this runcmd entry is a mapping']}
- {name: a mode that is read as octal, userData: "#cloud-config\nruncmd:\n  - [chmod, 0755, /srv]\n", want: ['lt advisory: 493 for 0755']}
- name: an alias that an appliance may define
  userData: "#cloud-config\nnetwork:\n  version: 1\n  mtu: *eth0-mtu\nruncmd: [ls]\n"
  want: ['lt advisory: line 4: it is not valid YAML: unknown anchor']
- name: a fault far below the start of its mapping
  userData: "#cloud-config\nusers:\n  - name: a\n    shell: /bin/sh\n    groups: b\n   sudo: false\nruncmd: [ls]\n"
  want: ['lt mandatory: line 6: it is not valid YAML']
- {name: empty defaults, userData: "#cloud-config\nwrite_files: {}\nruncmd: ''\nbootcmd:\n"}
- name: files that cannot be written
  userData: |
    #cloud-config
    users: [default, {name: shop}]
    write_files:
      - {path: /a, content: 3}
      - {path: /b, owner: "shop:shop"}
      - {path: /c, owner: 1000}
      - {path: /d, encoding: b64, content: a=b}
      - {path: /e, encoding: gzip, content: H4sI}
      - {path: /f, encoding: base-64, content: YQ==}
      - {path: /g, permission: "0600"}
      - {path: /h, permissions: 600}
      - path: /i
        path: /j
  want:
    - "lt mandatory: line 4: the file's content is a number"
    - 'lt advisory: line 5: the owner "shop:shop" is created only after files are written'
    - "lt advisory: line 6: the file's owner is not a name"
    - 'lt advisory: line 7: the content is not base64'
    - 'lt advisory: line 8: the content is text'
    - 'lt advisory: did you mean "base64"?'
    - 'lt advisory: did you mean "permissions"?'
    - 'lt advisory: line 11: the permissions are a decimal number'
    - 'lt advisory: start each file with a dash'
- name: files that can
  userData: |
    #cloud-config
    users: [{name: shop}]
    write_files:
      - {path: /a, owner: shop, defer: true, permissions: 420, content: "3"}
      - {path: /b, owner: "root:root", encoding: gzip, content: !!binary H4sIAAAAAAACA0sEAEO+t+gBAAAA....}
      - {path: /d, encoding: b64, content: YWJj...}
      - {path: /c, encoding: utf-8, content: a}
- name: a mapping that replaces an earlier part's
  userData: "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\n\n#cloud-config\nmerge_how: list(append)+dict(no_replace,recurse_list)\nyum_repos: {a: {}}\n--B\n\n#cloud-config\nyum_repos: {b: {}}\n--B--"
  want: ['lt advisory: part 1 also sets "yum_repos"']
- name: parts that lose nothing
  userData: "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\n\n#cloud-config\nruncmd: [a]\npackages: [a]\n--B\nMerge-Type: list(append)+dict(recurse_array)\n\n#cloud-config\nruncmd: [b]\n--B\n\n#cloud-config\npackages: [a, b]\n--B--"
