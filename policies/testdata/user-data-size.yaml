- name: one byte too many (`@N*x@` stands for N times x)
  userData: |
    #!/bin/sh
    #@16373*x@
  want: ['lt mandatory: it is 16385 bytes']
- name: exactly at the limit
  userData: "#!/bin/sh\n#@16372*x@\n"
- name: bytes count, not characters
  resources: [{name: a, type: Instance, inputs: {userData: "#!/bin/sh\n#@6000*語@\n"}}]
  want: ['a mandatory: 18012 bytes']
- name: compressed bytes count
  userData: !gzip "#!/bin/sh\n#@100000*x@\n"
- name: a gzip bomb is refused
  userData: !gzip "#!/bin/sh\n#@2000000*x@\n"
  want: ['lt advisory: more than 1 MiB']
- name: no room for the part that EKS adds
  group: BOTTLEROCKET_x86_64
  userData: "[settings]\nmotd = \"@15000*x@\"\n"
  want: ['lt advisory: EKS will add about']
- {name: Windows is not told to gzip, userData: "<powershell>\n#@17000*.@\n</powershell>", want: ['lt mandatory: refuse it; fetch the rest']}
