# differs: nimsem wraps the value

const Wrapped = 120'i8 + 20'i8 # error E0231
